#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <nlohmann/json.hpp>

// This part is the same in every generated header, and is compiled once.
#ifndef LOCKSTEP_WIRE_1
#define LOCKSTEP_WIRE_1
namespace lockstep_wire {

using Json = nlohmann::json;
using Bytes = std::vector<std::uint8_t>;

/// Thrown for JSON that does not fit the schema. The message starts with the keys that lead to the place.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One value on the heap, copied like a value. It breaks a cycle of types.
template <typename T>
class Box {
 public:
  Box() = default;
  Box(const T& value) { held_.push_back(value); }
  Box(T&& value) { held_.push_back(std::move(value)); }
  const T& operator*() const { return held_.at(0); }
  T& operator*() { return held_.at(0); }
  const T* operator->() const { return &held_.at(0); }
  T* operator->() { return &held_.at(0); }

 private:
  // A vector may be declared with an incomplete type, and copies deeply.
  std::vector<T> held_;
};

[[noreturn]] inline void fail(const char* wanted, const Json& found) {
  const std::string shown = found.is_structured() ? found.type_name() : found.dump(-1, ' ', true, Json::error_handler_t::replace);
  throw Error(std::string("expected ") + wanted + ", found " + shown.substr(0, 80));
}

inline void expect(bool holds, const char* wanted, const Json& found) {
  if (!holds) fail(wanted, found);
}

/// Reads and writes one type. nlohmann's own conversions are too lenient, and store maps and floats another way.
template <typename T>
struct Codec {
  static void read(const Json& json, T& value) { from_json(json, value); }
  static Json write(const T& value) {
    Json json;
    to_json(json, value);
    return json;
  }
};

template <typename T>
void read(const Json& json, T& value) { Codec<T>::read(json, value); }

template <typename T>
T read_as(const Json& json) {
  T value = T();
  Codec<T>::read(json, value);
  return value;
}

template <typename T>
Json write(const T& value) { return Codec<T>::write(value); }

template <>
struct Codec<Json> {
  static void read(const Json& json, Json& value) { value = json; }
  static Json write(const Json& value) { return value; }
};

template <>
struct Codec<std::nullptr_t> {
  static void read(const Json& json, std::nullptr_t&) { expect(json.is_null(), "null", json); }
  static Json write(std::nullptr_t) { return nullptr; }
};

template <>
struct Codec<bool> {
  static void read(const Json& json, bool& value) {
    expect(json.is_boolean(), "a bool", json);
    value = json.get<bool>();
  }
  static Json write(bool value) { return value; }
};

inline bool is_int64(const Json& json) {
  return json.is_number_integer() && !(json.is_number_unsigned() && json.get<std::uint64_t>() >> 63 != 0);
}

template <>
struct Codec<std::int64_t> {
  static void read(const Json& json, std::int64_t& value) {
    expect(is_int64(json), "a 64-bit integer", json);
    value = json.get<std::int64_t>();
  }
  static Json write(std::int64_t value) { return value; }
};

template <>
struct Codec<double> {
  static void read(const Json& json, double& value) {
    using Limits = std::numeric_limits<double>;
    if (json.is_number()) value = json.get<double>();
    else if (json == "Infinity") value = Limits::infinity();
    else if (json == "-Infinity") value = -Limits::infinity();
    else if (json == "NaN") value = Limits::quiet_NaN();
    else fail("a number", json);
  }
  static Json write(double value) {
    if (std::isfinite(value)) return value;
    return std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
  }
};

template <>
struct Codec<std::string> {
  static void read(const Json& json, std::string& value) {
    expect(json.is_string(), "a string", json);
    value = json.get<std::string>();
  }
  static Json write(const std::string& value) { return value; }
};

template <>
struct Codec<Bytes> {
  static constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

  static void read(const Json& json, Bytes& value) {
    const std::string text = read_as<std::string>(json);
    const std::size_t length = text.find_last_not_of('=') + 1;
    expect(text.size() % 4 == 0 && text.size() - length <= 2, "base64", json);
    value.clear();
    for (std::size_t index = 0, bits = 0, count = 0; index < length; ++index) {
      const std::size_t digit = digits.find(text[index]);
      expect(digit != digits.npos, "base64", json);
      bits = (bits & 0xFF) << 6 | digit;
      if ((count += 6) >= 8) value.push_back(static_cast<std::uint8_t>(bits >> (count -= 8)));
    }
  }
  static Json write(const Bytes& value) {
    std::string text;
    for (std::size_t start = 0; start < value.size(); start += 3) {
      const std::size_t count = std::min<std::size_t>(3, value.size() - start);
      std::size_t bits = 0;
      for (std::size_t index = 0; index < count; ++index) bits |= std::size_t{value[start + index]} << (16 - 8 * index);
      for (std::size_t index = 0; index < 4; ++index) text += index > count ? '=' : digits[bits >> (18 - 6 * index) & 63];
    }
    return text;
  }
};

template <typename T>
struct Codec<Box<T>> {
  static void read(const Json& json, Box<T>& value) { value = Box<T>(read_as<T>(json)); }
  static Json write(const Box<T>& value) { return Codec<T>::write(*value); }
};

template <typename T>
struct Codec<std::optional<T>> {
  static void read(const Json& json, std::optional<T>& value) {
    if (json.is_null()) value.reset();
    else value.emplace(read_as<T>(json));
  }
  static Json write(const std::optional<T>& value) { return value ? Codec<T>::write(*value) : Json(); }
};

template <typename Items>
struct ArrayCodec {
  using Item = typename Items::value_type;
  static void read(const Json& json, Items& value) {
    expect(json.is_array(), "an array", json);
    value.clear();
    for (const Json& item : json) value.insert(value.end(), read_as<Item>(item));
  }
  static Json write(const Items& value) {
    Json json = Json::array();
    for (const auto& item : value) json.push_back(Codec<Item>::write(item));
    return json;
  }
};

template <typename T>
struct Codec<std::vector<T>> : ArrayCodec<std::vector<T>> {};

template <typename T>
struct Codec<std::set<T>> : ArrayCodec<std::set<T>> {};

template <typename... T>
struct Codec<std::tuple<T...>> {
  static void read(const Json& json, std::tuple<T...>& value) {
    expect(json.is_array() && json.size() == sizeof...(T), "an array as long as the tuple", json);
    [[maybe_unused]] std::size_t index = 0;
    std::apply([&](T&... items) { (Codec<T>::read(json[index++], items), ...); }, value);
  }
  static Json write(const std::tuple<T...>& value) {
    Json json = Json::array();
    std::apply([&](const T&... items) { (json.push_back(Codec<T>::write(items)), ...); }, value);
    return json;
  }
};

template <typename T>
void read_at(const std::string& key, const Json& json, T& value) {
  try {
    Codec<T>::read(json, value);
  } catch (const Error& error) {
    throw Error(key + ": " + error.what());
  }
}

template <typename K, typename V>
struct Codec<std::map<K, V>> {
  static K read_key(const std::string& key) {
    if constexpr (!std::is_same_v<K, std::string>) {
      // A number or a bool is stored as its text. An enum of strings is stored as it is.
      const Json parsed = Json::parse(key, nullptr, false);
      if ((parsed.is_number() || parsed.is_boolean()) && parsed.dump() == key) {
        try {
          return read_as<K>(parsed);
        } catch (const Error&) {
        }
      }
    }
    return read_as<K>(key);
  }
  static void read(const Json& json, std::map<K, V>& value) {
    expect(json.is_object(), "an object", json);
    value.clear();
    for (const auto& entry : json.items()) read_at(entry.key(), entry.value(), value[read_key(entry.key())]);
  }
  static Json write(const std::map<K, V>& value) {
    Json json = Json::object();
    for (const auto& entry : value) {
      const Json key = Codec<K>::write(entry.first);
      json[key.is_string() ? key.get<std::string>() : key.dump()] = Codec<V>::write(entry.second);
    }
    return json;
  }
};

template <typename T>
bool read_if_present(const Json& object, const char* key, T& value) {
  const auto found = object.find(key);
  if (found != object.end()) read_at(key, *found, value);
  return found != object.end();
}

template <typename T>
void read_required(const Json& object, const char* key, T& value) {
  if (!read_if_present(object, key, value)) throw Error(std::string(key) + ": missing");
}

/// Whether `json` is an enum's value. `==` alone would take 1.0 for 1.
inline bool is_value(const Json& json, const Json& value) {
  return is_int64(json) == is_int64(value) && json == value;
}

template <std::size_t Index, typename Variant, typename Arm>
void set_arm(Variant& variant, Arm&& arm) {
  // `arm` may live inside the variant.
  std::variant_alternative_t<Index, Variant> moved(std::forward<Arm>(arm));
  variant.template emplace<Index>(std::move(moved));
}

template <std::size_t Index, typename Variant>
void read_arm(const Json& object, const std::string& key, Variant& variant) {
  read_at(key, object.front(), variant.template emplace<Index>());
}

template <typename T>
Json write_arm(const char* key, const T& value) {
  Json json = Json::object();
  json[key] = Codec<T>::write(value);
  return json;
}

using Keys = std::vector<std::string_view>;
using Alternatives = std::vector<std::optional<Keys>>;

/// The alternatives to try for `json`. Of those with keys, only the ones that would drop the fewest of its keys
/// count. `is_open` says that another alternative would drop none.
inline std::vector<std::size_t> candidates(const Json& json, const Alternatives& alternatives, bool is_open) {
  const auto known = [&](const Keys& keys) {
    return static_cast<std::size_t>(std::count_if(keys.begin(), keys.end(), [&](auto key) { return json.contains(std::string(key)); }));
  };
  std::size_t best = is_open ? json.size() : std::min<std::size_t>(json.size(), 1);
  for (const auto& keys : alternatives) best = std::max(best, keys ? known(*keys) : 0);
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < alternatives.size(); ++index) {
    if (!alternatives[index] || (json.is_object() && known(*alternatives[index]) == best)) indices.push_back(index);
  }
  return indices;
}

template <std::size_t Index, typename Variant>
bool try_alternative(const Json& json, Variant& variant) {
  try {
    lockstep_wire::read(json, variant.template emplace<Index>());
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace lockstep_wire
#endif
