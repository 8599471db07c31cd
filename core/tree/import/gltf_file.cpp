#include "core/tree/import/gltf_file.hpp"

#include <fmt/format.h>
#include <simdutf.h>

#include <array>
#include <cstring>
#include <nlohmann/json.hpp>

#include "core/base/error.hpp"

namespace forestlod {
namespace {

size_t size_in(const JsonNode& node) { return static_cast<size_t>(node.number({0, 1e15})); }

size_t size_or_zero(const JsonNode& object, std::string_view key) {
  const auto node = object.find(key);
  return node ? size_in(*node) : 0;
}

std::string part_of(std::string_view bytes, size_t offset, size_t length) {
  return std::string(bytes.substr(std::min(offset, bytes.size()), length));
}

struct Component {
  int code;
  size_t bytes;
  /// What a normalised one is divided by.
  double largest;
  double (*read)(const char*);
};

template <class T>
constexpr Component component(int code) {
  return {code, sizeof(T), std::is_integral_v<T> ? std::numeric_limits<T>::max() : 1.0, [](const char* bytes) {
            T value;
            std::memcpy(&value, bytes, sizeof value);
            return static_cast<double>(value);
          }};
}

const Component& component_of(const JsonNode& type) {
  static constexpr std::array all{component<int8_t>(5120),   component<uint8_t>(5121),  component<int16_t>(5122),
                                  component<uint16_t>(5123), component<uint32_t>(5125), component<float>(5126)};
  const auto* found = std::ranges::find(all, type.integer({5120, 5126}), &Component::code);
  if (found == all.end()) type.fail("glTF has no such type");
  return *found;
}

std::string decode_data_uri(const JsonNode& uri, std::string_view text) {
  constexpr std::string_view marker = ";base64,";
  const size_t at = text.find(marker);
  if (at == std::string_view::npos) uri.fail("its data must be in base64");
  text.remove_prefix(at + marker.size());
  std::string bytes(simdutf::maximal_binary_length_from_base64(text.data(), text.size()), '\0');
  const simdutf::result result = simdutf::base64_to_binary(text.data(), text.size(), bytes.data());
  if (result.error != simdutf::SUCCESS) uri.fail("its base64 is damaged; export the file again");
  bytes.resize(result.count);
  return bytes;
}

}  // namespace

GltfFile::GltfFile(Reader read, size_t model_bytes, const std::string& source)
    : read_(std::move(read)), root_(read_json(model_bytes, source)) {}

GltfFile::GltfFile(std::string_view bytes, const std::string& source)
    : GltfFile(
          [bytes](const std::string& uri, size_t offset, size_t length) {
            return uri.empty() ? std::optional(part_of(bytes, offset, length)) : std::nullopt;
          },
          bytes.size(), source) {}

JsonNode GltfFile::read_json(size_t model_bytes, const std::string& source) {
  struct {
    uint32_t magic, version, length, json_length, json_type;
  } header{};
  constexpr size_t chunk_header_bytes = 8;
  const auto read_own = [&](size_t offset, size_t length) { return read_("", offset, length).value_or(""); };
  const std::string start = read_own(0, sizeof header);
  if (!start.starts_with("glTF")) return JsonNode::parse(read_own(0, model_bytes), source);
  std::memcpy(&header, start.data(), start.size());
  if (model_bytes < std::max<size_t>(sizeof header, header.length)) {
    throw InputError(
        fmt::format("{}: the file is cut off after {} bytes; copy or export it again", source, model_bytes));
  }
  binary_offset_ = sizeof header + (size_t{header.json_length} + 3) / 4 * 4 + chunk_header_bytes;
  return JsonNode::parse(read_own(sizeof header, header.json_length), source);
}

const std::vector<JsonNode>& GltfFile::list(const std::string& name) const {
  const auto [entry, is_new] = lists_.try_emplace(name);
  if (const auto node = is_new ? root_.find(name) : std::nullopt) entry->second = node->items(0, UINT32_MAX);
  return entry->second;
}

size_t GltfFile::index_in(const std::string& name, const JsonNode& index) const {
  const size_t number = size_in(index);
  if (number >= list(name).size()) index.fail(fmt::format("the file has only {} {}", list(name).size(), name));
  return number;
}

size_t GltfFile::count(const JsonNode& index) const { return size_in(item("accessors", index).at("count")); }

std::optional<std::string> GltfFile::read_uri(const JsonNode& uri, size_t offset, size_t length) const {
  auto decoded = decoded_uris_.find(&uri.json());
  if (decoded == decoded_uris_.end()) {
    const std::string text = uri.string();
    if (!text.starts_with("data:")) return text.empty() ? std::nullopt : read_(text, offset, length);
    decoded = decoded_uris_.emplace(&uri.json(), decode_data_uri(uri, text)).first;
  }
  return part_of(decoded->second, offset, length);
}

std::string GltfFile::read_view(const JsonNode& view, size_t offset, size_t length) const {
  if (offset + length > size_in(view.at("byteLength"))) view.fail("it is too short for an accessor that reads it");
  offset += size_or_zero(view, "byteOffset");
  const JsonNode& buffer = item("buffers", view.at("buffer"));
  std::optional<std::string> bytes;
  if (const auto uri = buffer.find("uri")) {
    bytes = read_uri(*uri, offset, length);
    if (!bytes) uri->fail(fmt::format("{} is missing; put it beside the model", uri->string()));
  } else if (binary_offset_) {
    bytes = read_("", *binary_offset_ + offset, length);
  }
  if (!bytes || bytes->size() < length) buffer.fail("its data is cut off; copy or export it again");
  return *std::move(bytes);
}

std::vector<glm::dvec4> GltfFile::read_elements(const JsonNode& holder, const JsonNode& type, size_t count,
                                                size_t components) const {
  if (count == 0) return {};
  const Component& form = component_of(type);
  const JsonNode& view = item("bufferViews", holder.at("bufferView"));
  const size_t element_bytes = components * form.bytes;
  const auto given = view.find("byteStride");
  const size_t stride = std::max(element_bytes, static_cast<size_t>(given ? given->integer({0, 252}) : 0));
  const std::string bytes = read_view(view, size_or_zero(holder, "byteOffset"), (count - 1) * stride + element_bytes);
  std::vector<glm::dvec4> elements(count, glm::dvec4(0));
  for (size_t i = 0; i < count; ++i) {
    for (size_t c = 0; c < components; ++c)
      elements[i][static_cast<int>(c)] = form.read(&bytes[i * stride + c * form.bytes]);
  }
  return elements;
}

std::vector<glm::vec4> GltfFile::vectors(const JsonNode& index, size_t components) const {
  const JsonNode& accessor = item("accessors", index);
  if (const std::string wanted = fmt::format("VEC{}", components); accessor.at("type").string() != wanted)
    index.fail(fmt::format("expected an accessor of {}, found {}", wanted, accessor.at("type").string()));
  const JsonNode type = accessor.at("componentType");
  const auto flag = accessor.find("normalized");
  const bool normalised = flag && flag->boolean() && component_of(type).largest > 1;
  const double largest = component_of(type).largest;
  const auto convert = [&](glm::dvec4 raw) { return glm::vec4(normalised ? glm::max(raw / largest, -1.0) : raw); };

  std::vector<glm::dvec4> dense;
  if (accessor.find("bufferView")) dense = read_elements(accessor, type, count(index), components);
  std::vector<glm::vec4> values(count(index), glm::vec4(0));
  std::ranges::transform(dense, values.begin(), convert);
  if (const auto sparse = accessor.find("sparse")) {
    const auto changed = static_cast<size_t>(sparse->at("count").number({0, static_cast<double>(values.size())}));
    const JsonNode indices = sparse->at("indices");
    const std::vector<glm::dvec4> places = read_elements(indices, indices.at("componentType"), changed, 1);
    const std::vector<glm::dvec4> changes = read_elements(sparse->at("values"), type, changed, components);
    for (size_t i = 0; i < changed; ++i) {
      const bool inside = places[i].x >= 0 && places[i].x < static_cast<double>(values.size());
      if (!inside) indices.fail("one is past the end of its accessor");
      values[static_cast<size_t>(places[i].x)] = convert(changes[i]);
    }
  }
  return values;
}

GltfFile::ImageBytes GltfFile::image(const JsonNode& texture, size_t most_bytes) const {
  // An extension may hold the only source, in a format that cannot be read.
  const auto source = item("textures", texture.at("index")).find("source");
  if (!source) return {fmt::format("textures[{}]", index_in("textures", texture.at("index")))};
  const JsonNode& image = item("images", *source);
  const std::string embedded = fmt::format("images[{}]", index_in("images", *source));
  if (const auto uri = image.find("uri"))
    return {uri->string().starts_with("data:") ? embedded : uri->string(), read_uri(*uri, 0, most_bytes)};
  const JsonNode& view = item("bufferViews", image.at("bufferView"));
  return {embedded, read_view(view, 0, std::min(most_bytes, size_in(view.at("byteLength"))))};
}

}  // namespace forestlod
