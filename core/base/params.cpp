#include "core/base/params.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/error.hpp"

namespace forestlod {
namespace {

template <class... Visitors>
struct Overloaded : Visitors... {
  using Visitors::operator()...;
};

std::vector<std::string_view> names_of(const Params& params) {
  std::vector<std::string_view> names;
  names.reserve(params.size());
  for (const Param& param : params) names.push_back(param.name);
  return names;
}

}  // namespace

double as_written(float value) { return std::stod(fmt::format("{}", value)); }

void Param::read(const JsonNode& value) const {
  const auto number = [&](const JsonNode& node) { return static_cast<float>(node.number(range)); };
  std::visit(
      Overloaded{[&](bool* target) { *target = value.boolean(); }, [&](int* target) { *target = value.integer(range); },
                 [&](float* target) { *target = number(value); },
                 [&](glm::vec3* target) {
                   const auto parts = value.items(3, 3);
                   *target = {number(parts[0]), number(parts[1]), number(parts[2])};
                   if (order == Order::ascending && (target->x > target->y || target->y > target->z)) {
                     value.fail("the three numbers must be in ascending order");
                   }
                 },
                 [&](const Choice& target) { target.set(value.choice(name, target.names)); }},
      member);
}

Json Param::value() const {
  return std::visit(
      Overloaded{[](bool* source) { return Json(*source); }, [](int* source) { return Json(*source); },
                 [](float* source) { return Json(as_written(*source)); },
                 [](glm::vec3* v) { return Json::array({as_written(v->x), as_written(v->y), as_written(v->z)}); },
                 [](const Choice& source) { return Json(source.names[source.get()]); }},
      member);
}

std::string Param::allowed_values() const {
  if (std::holds_alternative<bool*>(member)) return "true or false";
  if (const auto* choice = std::get_if<Choice>(&member)) return fmt::format("{}", fmt::join(choice->names, ", "));
  return fmt::format("{}{} to {}", std::holds_alternative<glm::vec3*>(member) ? "three of " : "", range.low,
                     range.high);
}

void read_params(const JsonNode& object, const Params& params, std::vector<std::string_view> other_keys) {
  for (const Param& param : params) other_keys.push_back(param.name);
  object.allow_keys(other_keys);
  for (const Param& param : params) {
    if (const auto value = object.find(param.name)) param.read(*value);
  }
}

const Param& find_param(const Params& params, std::string_view name, const JsonNode& place) {
  const auto found = std::ranges::find(params, name, &Param::name);
  if (found == params.end()) place.fail(unknown_name("setting", name, names_of(params)));
  return *found;
}

Json params_to_json(const Params& params) {
  Json object = Json::object();
  for (const Param& param : params) object[param.name] = param.value();
  return object;
}

}  // namespace forestlod
