// Where a model's next load starts and ends.
#pragma once

#include <sqlrewrite/load.hpp>

#include "run/load_record.hpp"

namespace sqlrewrite::project {

struct NextRange {
  LoadRange range;
  /// What `batch_size` leaves for further loads.
  std::optional<LoadRange> rest;
  /// For the record, once the load has run.
  std::optional<Instant> loaded_until;
};

/// `last` is the load on record that made the stored table, or null. `rest` is what an earlier batch of this run left.
NextRange next_range(Connection& connection, const Model& model, const Load& load, const LastLoad* last,
                     const Times& times, const std::optional<LoadRange>& rest);

}  // namespace sqlrewrite::project
