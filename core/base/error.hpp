#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace forestlod {

/// A fault in what the user gave: exit status 2. The message says where, what, and what would work.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The device lacks something that a technique needs.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// `unknown species "oka"; did you mean "oak"?`, or the whole list when no name is near.
std::string unknown_name(std::string_view kind, std::string_view name, std::span<const std::string_view> known);

}  // namespace forestlod
