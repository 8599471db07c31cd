#pragma once

#include <functional>
#include <map>

#include "core/base/json.hpp"
#include "core/base/math.hpp"

namespace forestlod {

/// The JSON of a glTF or a GLB, and the bytes that it points to, which are read only when they are asked for.
/// All that is malformed throws InputError with its place.
class GltfFile {
 public:
  /// At most `length` bytes, from `offset` on, of the file at `uri`; nothing if it is missing. The model's is empty.
  using Reader = std::function<std::optional<std::string>(const std::string& uri, size_t offset, size_t length)>;

  GltfFile(Reader read, size_t model_bytes, const std::string& source);
  /// One that has no other files. `bytes` must outlive it.
  GltfFile(std::string_view bytes, const std::string& source);

  const JsonNode& root() const { return root_; }
  /// A list at the top, such as "nodes". Empty if there is none.
  const std::vector<JsonNode>& list(const std::string& name) const;
  /// The number that `index` holds, checked against that list.
  size_t index_in(const std::string& name, const JsonNode& index) const;
  const JsonNode& item(const std::string& name, const JsonNode& index) const {
    return list(name)[index_in(name, index)];
  }

  /// Of the accessor that `index` names.
  size_t count(const JsonNode& index) const;
  /// Its elements, of three or four `components` of any type, strided or sparse. The caller has bounded their count.
  std::vector<glm::vec4> vectors(const JsonNode& index, size_t components) const;

  struct ImageBytes {
    std::string name;
    /// Nothing if its file is missing.
    std::optional<std::string> bytes;
  };
  /// The first `most_bytes` of the image that a material's `texture`, such as its "normalTexture", shows.
  ImageBytes image(const JsonNode& texture, size_t most_bytes) const;

 private:
  JsonNode read_json(size_t model_bytes, const std::string& source);
  std::optional<std::string> read_uri(const JsonNode& uri, size_t offset, size_t length) const;
  std::string read_view(const JsonNode& view, size_t offset, size_t length) const;
  /// `holder` has a "bufferView" and a "byteOffset".
  std::vector<glm::dvec4> read_elements(const JsonNode& holder, const JsonNode& type, size_t count,
                                        size_t components) const;

  Reader read_;
  /// Where a GLB's own buffer starts.
  std::optional<size_t> binary_offset_;
  JsonNode root_;
  mutable std::map<std::string, std::vector<JsonNode>> lists_;
  mutable std::map<const Json*, std::string> decoded_uris_;
};

}  // namespace forestlod
