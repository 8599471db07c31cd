#pragma once

#include "core/tree/import/model.hpp"

namespace forestlod {

struct MadePrototype {
  Prototype prototype;
  std::vector<MaterialReport> materials;
};

/// Of a model that is in tree space and has nothing undecided. Throws InputError, starting with `source`, where the
/// leaves' outlines are missing, there are too many leaves, or nothing has any area.
MadePrototype make_prototype(Model model, std::string_view source, Notes& notes);

}  // namespace forestlod
