#pragma once

#include <functional>
#include <glm/vec3.hpp>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/base/json.hpp"

namespace forestlod {

/// `names` lists the enumerators in order.
template <class Enum>
std::string_view name_of(Enum value, std::span<const std::string_view> names) {
  return names[static_cast<size_t>(value)];
}

/// An enum member, with its enumerators' names in order.
struct Choice {
  template <class Enum>
  Choice(Enum* member, std::span<const std::string_view> enumerators)
      : names(enumerators),
        get([member] { return static_cast<size_t>(*member); }),
        set([member](size_t index) { *member = static_cast<Enum>(index); }) {}

  std::span<const std::string_view> names;
  std::function<size_t()> get;
  std::function<void(size_t)> set;
};

/// What a vector's parts must be in.
enum class Order { any, ascending };

/// A setting, declared once and bound to the member that holds it. The member's initial value is its default.
///   Param{"cell_size_m", &settings.cell_size_m, {4, 256}, "Edge of a culling cell"}
struct Param {
  std::string_view name;
  std::variant<bool*, int*, float*, glm::vec3*, Choice> member;
  /// For numbers, and for each part of a vector.
  Range range;
  std::string_view help;
  Order order = Order::any;

  void read(const JsonNode& value) const;
  Json value() const;
  /// "4 to 256", "true or false" or "gl, vulkan".
  std::string allowed_values() const;
};

using Params = std::vector<Param>;

/// Settings that belong together.
struct ParamSection {
  std::string_view key;
  Params params;
};

/// Sets each of `params` that `object` names. A key that is neither one of them nor in `other_keys` is an error.
void read_params(const JsonNode& object, const Params& params, std::vector<std::string_view> other_keys = {});

/// The setting called `name`; `place` reports an unknown one.
const Param& find_param(const Params& params, std::string_view name, const JsonNode& place);

/// An object of every value, which `read_params` reads back exactly.
Json params_to_json(const Params& params);

/// The double that prints as the float does: 0.1, not 0.10000000149.
double as_written(float value);

}  // namespace forestlod
