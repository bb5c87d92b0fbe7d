#include <functional>

// This part too is compiled once.
#ifndef LOCKSTEP_WIRE_MODELS_1
#define LOCKSTEP_WIRE_MODELS_1
namespace lockstep_wire {

/// Throws for a stored value that breaks it. It passes a value of a kind that it does not concern.
using Limit = std::function<void(const Json&)>;
using Limits = std::vector<Limit>;

inline void check(const Json& json, const Limits& limits) {
  for (const Limit& limit : limits) limit(json);
}

inline bool is_within(const Json& json, const Limits& limits) {
  try {
    check(json, limits);
    return true;
  } catch (const Error&) {
    return false;
  }
}

namespace limit {

inline std::optional<std::int64_t> integer_of(const Json& json) {
  return is_int64(json) ? std::optional(json.get<std::int64_t>()) : std::nullopt;
}

inline std::optional<double> number_of(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(read_as<double>(json));
}

inline std::optional<std::int64_t> length_of(const Json& json) {
  if (json.is_structured()) return static_cast<std::int64_t>(json.size());
  if (!json.is_string()) return std::nullopt;
  const auto& text = json.get_ref<const std::string&>();
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

template <typename T, typename Holds>
Limit bounded(std::optional<T> (*measure)(const Json&), Holds holds, const char* wanted, T bound) {
  return [=](const Json& json) {
    const std::optional<T> found = measure(json);
    if (found && !holds(*found, bound)) fail((wanted + Json(bound).dump()).c_str(), json);
  };
}

inline Limit at_least(std::int64_t bound) { return bounded(integer_of, std::greater_equal<>(), "at least ", bound); }
inline Limit at_most(std::int64_t bound) { return bounded(integer_of, std::less_equal<>(), "at most ", bound); }
inline Limit ge(double bound) { return bounded(number_of, std::greater_equal<>(), "at least ", bound); }
inline Limit gt(double bound) { return bounded(number_of, std::greater<>(), "more than ", bound); }
inline Limit le(double bound) { return bounded(number_of, std::less_equal<>(), "at most ", bound); }
inline Limit lt(double bound) { return bounded(number_of, std::less<>(), "less than ", bound); }
inline Limit min_length(std::int64_t bound) { return bounded(length_of, std::greater_equal<>(), "a length of at least ", bound); }
inline Limit max_length(std::int64_t bound) { return bounded(length_of, std::less_equal<>(), "a length of at most ", bound); }

inline Limit multiple_of(std::int64_t step) {
  return bounded(integer_of, [](std::int64_t found, std::int64_t by) { return found % by == 0; }, "a multiple of ", step);
}

inline Limit is_finite() {
  return [](const Json& json) { expect(!json.is_string(), "a finite number", json); };
}

/// In a mask, `#` is a digit, `%` a hex digit, `?` any byte and `*` any text.
inline bool is_like(std::string_view text, std::string_view mask) {
  const auto fits = [](char byte, char sign) {
    const std::string_view digits = sign == '#' ? "0123456789" : "0123456789abcdefABCDEF";
    return sign == '#' || sign == '%' ? digits.find(byte) != digits.npos : sign == '?' || sign == byte;
  };
  std::size_t sign = 0, star_at = 0, after_star = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (sign < mask.size() && mask[sign] == '*') {
      star_at = at;
      after_star = ++sign;
    } else if (sign < mask.size() && fits(text[at], mask[sign])) {
      ++at;
      ++sign;
    } else if (after_star != 0) {
      // The last `*` takes one more byte.
      at = ++star_at;
      sign = after_star;
    } else {
      return false;
    }
  }
  return mask.find_first_not_of('*', sign) == mask.npos;
}

/// A limit that one of `texts` must meet, on the values that it `concerns`.
inline Limit any(const char* wanted, Keys texts, bool (Json::*concerns)() const, bool (*meets)(const Json&, std::string_view)) {
  return [=](const Json& json) {
    if (json.is_null() || !(json.*concerns)()) return;
    if (std::any_of(texts.begin(), texts.end(), [&](std::string_view text) { return meets(json, text); })) return;
    std::string message = wanted;
    for (const std::string_view text : texts) message.append(" `").append(text).append("`");
    fail(message.c_str(), json);
  };
}

inline Limit like(Keys masks) {
  return any("text like", masks, &Json::is_string, [](const Json& json, std::string_view mask) {
    return is_like(json.get_ref<const std::string&>(), mask);
  });
}

inline Limit one_of(Keys texts) {
  return any("one of", texts, &Json::is_primitive, [](const Json& json, std::string_view text) {
    return is_value(json, Json::parse(text));
  });
}

inline Limit has_key(Keys keys) {
  return any("an object with", keys, &Json::is_object, [](const Json& json, std::string_view key) {
    return json.contains(std::string(key));
  });
}

inline Limit each(Limits limits) {
  return [=](const Json& json) {
    for (const Json& item : json) check(item, limits);
  };
}

inline Limit at(std::size_t index, Limits limits) {
  return [=](const Json& json) {
    if (json.is_array() && index < json.size()) check(json[index], limits);
  };
}

inline Limit each_key(Limits limits) {
  return [=](const Json& json) {
    for (const auto& entry : json.items()) check(entry.key(), limits);
  };
}

}  // namespace limit

/// Reads the fields of a stored struct. An array gives its items in turn, whatever the keys.
class Reader {
 public:
  Reader(const Json& json, Json::value_t kind) : json_(json) {
    expect(json.type() == kind, kind == Json::value_t::array ? "an array" : "an object", json);
  }

  /// An object may lack its tag.
  void tag(const char* key, const Json& wanted) {
    const Json* found = take(Keys{key}, {});
    if (found ? !is_value(*found, wanted) : json_.is_array()) throw Error(std::string(key) + ": expected " + wanted.dump());
  }

  template <typename T>
  void required(const Keys& keys, T& value, const Limits& limits = {}) {
    if (!defaulted(keys, value, limits)) throw Error(std::string(keys.front()) + ": missing");
  }

  template <typename T>
  bool defaulted(const Keys& keys, T& value, const Limits& limits = {}) {
    const Json* found = take(keys, limits);
    if (found) read_at(taken_.back(), *found, value);
    return found != nullptr;
  }

  template <typename T>
  void omissible(const Keys& keys, std::optional<T>& value, const Limits& limits = {}) {
    if (const Json* found = take(keys, limits)) read_at(taken_.back(), *found, value.emplace(T()));
  }

  Json::object_t rest() const {
    const std::set<std::string> taken(taken_.begin(), taken_.end());
    Json::object_t others;
    for (const auto& entry : json_.items()) {
      if (taken.count(entry.key()) == 0) others.emplace(entry.key(), entry.value());
    }
    return others;
  }

  void forbid_rest() const {
    if (taken_.size() == json_.size()) return;
    throw Error(json_.is_array() ? "the array is too long" : rest().begin()->first + ": unknown");
  }

 private:
  const Json* take(const Keys& keys, const Limits& limits) {
    for (const std::string_view wanted : keys) {
      const std::string key(wanted);
      if (json_.is_array() ? taken_.size() == json_.size() : !json_.contains(key)) continue;
      const Json& found = json_.is_array() ? json_[taken_.size()] : json_[key];
      taken_.push_back(key);
      try {
        check(found, limits);
      } catch (const Error& error) {
        throw Error(key + ": " + error.what());
      }
      return &found;
    }
    return nullptr;
  }

  const Json& json_;
  std::vector<std::string> taken_;
};

/// Adds the fields of a struct to an object or an array.
class Writer {
 public:
  explicit Writer(Json& json) : json_(json) {}

  template <typename T>
  void field(const char* key, const T& value) {
    if (json_.is_object()) json_[key] = Codec<T>::write(value);
    else if (!gap_) json_.push_back(Codec<T>::write(value));
    else throw Error(std::string("an array cannot hold ") + key + " without " + gap_);
  }

  template <typename T>
  void omissible(const char* key, const std::optional<T>& value) {
    if (value.has_value()) field(key, *value);
    else if (!gap_) gap_ = key;
  }

 private:
  Json& json_;
  /// The first field that is absent.
  const char* gap_ = nullptr;
};

/// The alternatives in the order to try them for `json`: by the keys that they would drop, and then by those that
/// they would not know.
inline std::vector<std::size_t> ranked(const Json& json, const Alternatives& alternatives, const std::vector<bool>& drops_keys) {
  std::set<std::array<std::size_t, 3>> ranks;
  for (std::size_t index = 0; index < alternatives.size(); ++index) {
    std::size_t unknown = json.is_object() ? json.size() : 0;
    for (const std::string_view key : alternatives[index].value_or(Keys())) unknown -= json.contains(std::string(key));
    ranks.insert({drops_keys[index] ? unknown : 0, unknown, index});
  }
  std::vector<std::size_t> indices;
  for (const auto& rank : ranks) indices.push_back(rank[2]);
  return indices;
}

}  // namespace lockstep_wire
#endif

// It has a guard of its own, because a header of an earlier release has the part above without it.
#ifndef LOCKSTEP_WIRE_UNSIGNED_1
#define LOCKSTEP_WIRE_UNSIGNED_1
namespace lockstep_wire {

template <>
struct Codec<std::uint64_t> {
  static void read(const Json& json, std::uint64_t& value) {
    const bool is_unsigned = json.is_number_unsigned() || (is_int64(json) && json.get<std::int64_t>() >= 0);
    expect(is_unsigned, "an unsigned 64-bit integer", json);
    value = json.get<std::uint64_t>();
  }
  static Json write(std::uint64_t value) { return value; }
};

}  // namespace lockstep_wire
#endif
