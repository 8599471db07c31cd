#pragma once

#include <nlohmann/json.hpp>

#include "core/base/params.hpp"

// Pieces of JSON Schema (draft 7), made from the same declarations that the loaders read.

namespace forestlod::schema {

Json of(const Param& param);
Json number(Range range, std::string_view description);
Json integer(Range range, std::string_view description);
Json text(std::string_view description);
Json list(Json item, size_t min_count, size_t max_count);
Json any_of(std::initializer_list<Json> choices);
/// One of the definitions that `file_schema` gathers.
Json ref(std::string_view name);

/// An object with `params`, the properties in `more`, and no other key.
Json object(const Params& params, const Json& more = Json::object(), const std::vector<std::string>& required = {});

}  // namespace forestlod::schema
