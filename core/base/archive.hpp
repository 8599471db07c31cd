#pragma once

#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// Values to bytes and back, for the cache and for digests. The bytes are valid for one build only.
// A type that is not trivially copyable lists its members once:
//   static void fields(auto& self, auto& visit) { visit(self.a, self.b); }

namespace forestlod {

template <class T>
concept Sequence = requires(T& value) {
  value.resize(size_t{});
  value.data();
};

/// Hands each run of bytes in its arguments to `Sink::bytes`.
template <class Sink>
class ByteWalker {
 public:
  template <class... T>
  void operator()(const T&... values) {
    (walk(values), ...);
  }

 private:
  template <class T>
  void walk(const T& value) {
    if constexpr (requires { T::fields(value, *this); }) {
      T::fields(value, *this);
    } else if constexpr (Sequence<T> || std::is_same_v<T, std::string_view>) {
      walk(value.size());
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
        static_cast<Sink&>(*this).bytes(value.data(), value.size() * sizeof(typename T::value_type));
      } else {
        for (const auto& element : value) walk(element);
      }
    } else {
      static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>, "give this type a `fields` function");
      static_cast<Sink&>(*this).bytes(&value, sizeof value);
    }
  }

  ByteWalker() = default;
  friend Sink;
};

class ByteWriter : public ByteWalker<ByteWriter> {
 public:
  void bytes(const void* data, size_t size) { written.append(static_cast<const char*>(data), size); }

  std::string written;
};

class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  template <class... T>
  void operator()(T&... values) {
    (read(values), ...);
  }

 private:
  template <class T>
  void read(T& value) {
    if constexpr (requires { T::fields(value, *this); }) {
      T::fields(value, *this);
    } else if constexpr (Sequence<T>) {
      size_t size = 0;
      read(size);
      value.resize(size);
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
        take(value.data(), size * sizeof(typename T::value_type));
      } else {
        for (auto& element : value) read(element);
      }
    } else {
      take(&value, sizeof value);
    }
  }

  void take(void* data, size_t size) {
    if (size > rest_.size()) throw std::runtime_error("stored data is cut off");
    if (size > 0) std::memcpy(data, rest_.data(), size);
    rest_.remove_prefix(size);
  }

  std::string_view rest_;
};

template <class T>
std::string to_bytes(const T& value) {
  ByteWriter writer;
  writer(value);
  return std::move(writer.written);
}

template <class T>
T from_bytes(std::string_view bytes) {
  T value{};
  ByteReader reader(bytes);
  reader(value);
  return value;
}

}  // namespace forestlod
