#include "function_tables.hpp"

namespace sqlrewrite::detail::databricks {

Translation translation() {
  Translation facts = spark::translation();
  facts.abilities.add({Ability::Qualify});
  facts.paths_give_text = true;
  facts.merge = MergeSupport::Full;
  return facts;
}

}  // namespace sqlrewrite::detail::databricks
