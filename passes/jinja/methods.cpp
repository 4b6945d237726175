// Those of lists, sets and dicts, and the functions that make such values.
#include "jinja/library.hpp"

namespace sqlrewrite::detail::jinja {
namespace {

void update(Heap& heap, Dict& dict, const Arguments& arguments) {
  const Value other = arguments.get(0);
  for (const Value& item : heap.items(other)) {
    if (other.dict() != nullptr) heap.set(dict, item, heap.member(other, item));
    if (other.dict() == nullptr) heap.set(dict, heap.member(item, std::int64_t{0}), heap.member(item, std::int64_t{1}));
  }
  for (const auto& [name, value] : arguments.named) heap.set(dict, name, value);
}

Value new_dict(Heap& heap, const Arguments& arguments) {
  const Value made = heap.dict();
  update(heap, *made.dict(), arguments);
  return made;
}

std::optional<Value> dict_method(Heap& heap, Dict& dict, std::string_view name, const Arguments& arguments) {
  if (name == "items" || name == "keys" || name == "values") {
    Values listed;
    for (const auto& [key, value] : dict.entries)
      listed.push_back(name == "items" ? heap.tuple({key, value}) : name == "keys" ? key : value);
    return heap.list(std::move(listed));
  }
  if (name == "copy") return new_dict(heap, {{&dict}});
  if (name == "update") return update(heap, dict, arguments), None{};
  if (name != "get" && name != "setdefault" && name != "pop") return {};
  const Value key = arguments.get(0);
  const Value* found = heap.find(dict, key);
  const Value value = found != nullptr ? *found : arguments.get(1, "default", None{});
  if (name == "setdefault") heap.set(dict, key, value);
  if (name == "pop") heap.erase(dict, key);
  return value;
}

std::optional<Value> set_method(Heap& heap, List& set, std::string_view name, const Value& other) {
  Values items = set.items;
  heap.spend(items.size());
  if (name == "add" || name == "union" || name == "update") {
    std::ranges::copy(name == "add" ? Values{other} : heap.items(other), std::back_inserter(items));
    if (name == "union") return heap.list(distinct(heap, items), List::Form::Set);
    set.items = distinct(heap, items);
    return None{};
  }
  if (name != "intersection" && name != "difference" && name != "issubset") return {};
  std::erase_if(items, [&](const Value& item) { return heap.contains(other, item) != (name == "intersection"); });
  return name == "issubset" ? items.empty() : heap.list(std::move(items), List::Form::Set);
}

std::optional<Value> list_method(Heap& heap, List& list, std::string_view name, const Arguments& arguments) {
  Values& items = list.items;
  const Value first = arguments.get(0);
  if (name == "append") return heap.spend(2), items.push_back(first), None{};
  if (name == "extend") return std::ranges::copy(heap.items(first), std::back_inserter(items)), None{};
  heap.spend(items.size() / 8);
  if (name == "copy") return heap.list(items, list.form);
  if (name == "clear") return items.clear(), None{};
  if (name == "reverse") return std::ranges::reverse(items), None{};
  if (name == "sort" && !arguments.get("key").is_given()) {
    items = apply_filter(heap, &list, "sort", {{arguments.get("reverse"), true}}).list()->items;
    return None{};
  }
  const auto size = static_cast<std::int64_t>(items.size());
  if (name == "insert" || name == "pop") {
    std::int64_t at = first.is_defined() ? heap.integer(first) : -1;
    at += at < 0 ? size : 0;
    if (name == "insert")
      return items.insert(items.begin() + std::clamp<std::int64_t>(at, 0, size), arguments.get(1)), None{};
    if (at < 0 || at >= size) heap.raise("this list has no such item");
    const Value taken = *(items.begin() + at);
    items.erase(items.begin() + at);
    return taken;
  }
  const auto is_it = [&](const Value& item) { return heap.equal(item, first); };
  if (name == "count") return std::int64_t{std::ranges::count_if(items, is_it)};
  if (name != "index" && name != "remove") return {};
  const auto found = std::ranges::find_if(items, is_it);
  if (found == items.end()) heap.raise("this list has no such item");
  if (name == "index") return std::int64_t{found - items.begin()};
  items.erase(found);
  return None{};
}

Value range(Heap& heap, const Arguments& arguments) {
  const bool has_start = arguments.positional.size() > 1;
  const std::int64_t end = heap.integer(arguments.get(has_start ? 1 : 0));
  const std::int64_t step = heap.integer(arguments.get(2, "", std::int64_t{1}));
  Values numbers;
  for (std::int64_t at = has_start ? heap.integer(arguments.get(0)) : 0; step > 0 ? at < end : at > end;) {
    heap.spend(4);
    numbers.emplace_back(at);
    if (__builtin_add_overflow(at, step, &at)) break;
  }
  return heap.list(std::move(numbers));
}

}  // namespace

Values distinct(Heap& heap, const Values& items) {
  const Value seen = heap.dict();
  for (const Value& item : items) heap.set(*seen.dict(), item, None{});
  return heap.items(seen);
}

Value call_method(Heap& heap, const Value& object, std::string_view name, const Arguments& arguments) {
  heap.require_defined(object);
  std::optional<Value> result;
  if (object.text() != nullptr) result = text_method(heap, *object.text(), name, arguments);
  if (object.dict() != nullptr) result = dict_method(heap, *object.dict(), name, arguments);
  if (object.object() != nullptr) result = object.object()->method(name, arguments);
  if (List* list = object.list(); list != nullptr && list->form == List::Form::Set)
    result = set_method(heap, *list, name, arguments.get(0));
  if (!result && object.list() != nullptr) result = list_method(heap, *object.list(), name, arguments);
  if (result) return *result;
  if (object.dict() == nullptr && object.object() == nullptr)
    heap.raise(fmt::format("the Jinja method '{}' is not supported for this value", name));
  return heap.call(heap.member(object, name), arguments);
}

std::optional<Value> built_in_function(Heap& heap, std::string_view name) {
  if (name == "range") return heap.function(std::bind_front(range, std::ref(heap)));
  if (name == "dict" || name == "namespace") return heap.function(std::bind_front(new_dict, std::ref(heap)));
  if (name != "joiner") return {};
  return heap.function([&heap](const Arguments& arguments) {
    return heap.function([separator = arguments.get(0, "sep", ", "), is_first = true](const Arguments&) mutable {
      return std::exchange(is_first, false) ? "" : separator;
    });
  });
}

}  // namespace sqlrewrite::detail::jinja
