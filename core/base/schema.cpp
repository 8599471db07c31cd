#include "core/base/schema.hpp"

namespace forestlod::schema {

Json number(Range range, std::string_view description) {
  return {{"type", "number"}, {"minimum", range.low}, {"maximum", range.high}, {"description", description}};
}

Json integer(Range range, std::string_view description) {
  Json whole = number(range, description);
  whole["type"] = "integer";
  return whole;
}

Json text(std::string_view description) { return {{"type", "string"}, {"description", description}}; }

Json list(Json item, size_t min_count, size_t max_count) {
  return {{"type", "array"}, {"items", std::move(item)}, {"minItems", min_count}, {"maxItems", max_count}};
}

Json any_of(std::initializer_list<Json> choices) { return {{"anyOf", std::vector(choices)}}; }

Json ref(std::string_view name) { return {{"$ref", "#/definitions/" + std::string(name)}}; }

Json of(const Param& param) {
  Json value = number(param.range, param.help);
  if (std::holds_alternative<bool*>(param.member)) value = {{"type", "boolean"}};
  if (std::holds_alternative<int*>(param.member)) value = integer(param.range, param.help);
  if (std::holds_alternative<glm::vec3*>(param.member)) value = list(value, 3, 3);
  if (const auto* choice = std::get_if<Choice>(&param.member)) value = {{"enum", choice->names}};
  value.update({{"description", param.help}, {"default", param.value()}});
  return value;
}

Json object(const Params& params, const Json& more, const std::vector<std::string>& required) {
  Json properties = more;
  for (const Param& param : params) properties[param.name] = of(param);
  properties["$schema"] = {{"type", "string"}};
  Json whole{{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
  if (!required.empty()) whole["required"] = required;
  return whole;
}

}  // namespace forestlod::schema
