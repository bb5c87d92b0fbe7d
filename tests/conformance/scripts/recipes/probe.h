// The part of write_probe.py's program that is the same for every schema.
#include <fstream>
#include <iostream>
#include <map>

template <typename T> void show(const std::optional<T>& value);
template <typename T> void show(const std::vector<T>& items);
template <typename K, typename T> void show(const std::unordered_map<K, T>& entries);

void show(bool value) { std::cout << std::boolalpha << value; }
void show(int64_t value) { std::cout << value; }
void show(const F64& value) { std::cout << std::hexfloat << value.get(); }
void show(const std::string& value) { std::cout << '"' << value << '"'; }
template <typename T> void show(const ForwardRef<T>& value) { show(*value.operator->()); }
template <typename T, typename = std::enable_if_t<std::is_enum_v<T>>> void show(T value) { std::cout << printEnum(value); }

template <typename T> void show_field(const std::string& name, const T& value) {
  std::cout << name << "(";
  try {
    show(value);
  } catch (const std::exception&) {
    std::cout << "throws";
  }
  std::cout << ")";
}

template <typename T> void show(const std::optional<T>& value) {
  if (value) show_field("some", *value);
}

template <typename T> void show(const std::vector<T>& items) {
  for (const T& item : items) show_field("item", item);
}

template <typename K, typename T> void show(const std::unordered_map<K, T>& entries) {
  for (const auto& [key, value] : std::map<K, T>(entries.begin(), entries.end())) show_field(key, value);
}

// A value that differs from the default, where the type allows a simple one.
template <typename T> void fill(T&) {}
void fill(bool& value) { value = true; }
void fill(int64_t& value) { value = -(int64_t(1) << 40); }
void fill(std::string& value) { value = "text"; }
void fill(F64& value) { value.set(std::numeric_limits<double>::quiet_NaN()); }
template <typename T> void fill(ForwardRef<T>& value) { value.emplace(T{}); }
template <typename T> void fill(std::optional<T>& value) { fill(value.emplace()); }
template <typename T> void fill(std::vector<T>& items) { T item{}; fill(item); items.push_back(item); }
template <typename K, typename T> void fill(std::unordered_map<K, T>& entries) { fill(entries["key"]); }
template <typename T> T sample() { T value{}; fill(value); return value; }

// Prints a value as it is, as JSON, and as it is read back.
template <typename T> void describe(const char* label, const T& value) {
  show_field(label, value);
  try {
    const nlohmann::json json = value;
    std::cout << "\n" << json << "\n";
    show(json.get<T>());
  } catch (const std::exception&) {
    std::cout << " has no JSON";
  }
  std::cout << "\n";
}

template <typename T> void describe_member(T member) {
  T parsed{};
  parseEnum(printEnum(member), parsed);
  std::cout << printEnum(member) << " = " << static_cast<int>(parsed);
  try {
    parseEnum("no such member", parsed);
  } catch (const std::runtime_error&) {
    std::cout << ", and other names throw";
  }
  std::cout << "\n";
}

void describe_archive(const char* path) {
  const auto program = nlohmann::json::parse(std::ifstream(path)).get<ExportedProgram>();
  show(program);
  std::cout << "\nwritten " << nlohmann::json(program) << "\n";
}
