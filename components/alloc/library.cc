#include "components/alloc/library.h"

#include <dlfcn.h>

#include <charconv>
#include <filesystem>
#include <sstream>

namespace farside::alloc {
namespace {

// In the order of farside_alloc.h.
// clang-format off
enum class Service : std::uint8_t {
  first_frame, frames, frames_per_row, banks, colours, node, requester, core, source, cycle,
  bank_load, bandwidth, occupancy, parameter, table, zero, low_power, reject,
};
// clang-format on

// The libraries are installed beside the models' own shared library.
std::filesystem::path bundled_folder() {
  Dl_info models{};
  dladdr(reinterpret_cast<void*>(&bundled_folder), &models);
  return std::filesystem::path(models.dli_fname).parent_path() / "libraries";
}

std::map<std::string, std::uint64_t> parse_parameters(const std::string& text) {
  std::map<std::string, std::uint64_t> parameters;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    const std::size_t equals = std::min(word.find('='), word.size() - 1);
    const char* const end = word.data() + word.size();
    const auto [stop, error] =
        std::from_chars(word.data() + equals + 1, end, parameters[word.substr(0, equals)]);
    if (equals == 0 || error != std::errc{} || stop != end) {
      throw InputError("alloc.parameters has '", word,
                       "'; write NAME=number words with spaces between, such as 'depth=32'");
    }
  }
  return parameters;
}

}  // namespace

std::string locate_library(const std::string& library) {
  std::set<std::string> bundled;
  std::error_code error;
  for (const auto& file : std::filesystem::directory_iterator(bundled_folder(), error)) {
    bundled.insert(file.path().filename());
  }
  if (bundled.contains(library)) return bundled_folder() / library;
  if (library.ends_with(".c")) {
    throw InputError("here a C file must be compiled first; name the output of `farside library ",
                     library, " -o FILE`");
  }
  if (std::filesystem::is_regular_file(library, error)) return library;
  std::string names;
  for (const std::string& name : bundled) names += name + ", ";
  throw InputError("there is no such library; give one of ", names, "or a C file");
}

Library::Library(AllocationEngine::Image image, const Surroundings& surroundings)
    : with_(surroundings),
      hart_(with_.settings, with_.layout, std::move(image), with_.memory, *this, with_.stats),
      parameters_(parse_parameters(with_.settings.parameters)) {}

// The entry point returns the table of handlers.
void Library::install(Work& work) {
  hart_.load();
  Address table = hart_.call(hart_.image.entry, {}, limit(), work);
  for (Address* handler : {&handlers_.translate, &handlers_.allocate, &handlers_.free,
                           &handlers_.ioctl, &handlers_.background}) {
    *handler = hart_.read_word(std::exchange(table, table + sizeof table));
  }
  if (const std::int64_t result = ioctl(install_command, 0, work); result != 0) {
    throw blame(concat("returned ", result, " from ALLOC_INSTALL, where 0 is success"));
  }
}

sv39::Entry Library::translate(std::uint64_t page, Work& work) {
  return hart_.call(handlers_.translate, {page}, limit(), work);
}

sv39::Entry Library::allocate(std::uint64_t page, sv39::Entry permissions, Work& work) {
  const sv39::Entry entry = hart_.call(handlers_.allocate, {page, permissions}, limit(), work);
  with_.stats.fault_instructions.add(hart_.instructions_of_last_call());
  return entry;
}

void Library::free(std::uint64_t first, std::uint64_t end, Work& work) {
  hart_.call(handlers_.free, {first, end}, limit(end - first), work);
}

std::int64_t Library::ioctl(std::uint64_t command, std::uint64_t value, Work& work) {
  return static_cast<std::int64_t>(
      hart_.call(handlers_.ioctl, {command, value}, limit(with_.layout.frames), work));
}

bool Library::background(Work& work) {
  return hart_.call(handlers_.background, {}, limit(), work) != 0;
}

std::uint64_t Library::serve(std::uint64_t service, std::uint64_t first, std::uint64_t second) {
  const Cycle now = with_.node.timeline.now();
  Telemetry& telemetry = with_.telemetry;
  // clang-format off
  switch (static_cast<Service>(std::min<std::uint64_t>(service, 255))) {
    case Service::first_frame: return with_.layout.pool / page_size;
    case Service::frames: return with_.layout.frames;
    case Service::frames_per_row: return telemetry.frames_per_row;
    case Service::banks: return telemetry.banks;
    case Service::colours: return telemetry.colours;
    case Service::node: return with_.node.id;
    case Service::requester: return static_cast<std::uint64_t>(with_.origin.kind);
    case Service::core: return with_.origin.core;
    case Service::source: return with_.origin.source.value_or(with_.node.id);
    case Service::cycle: return now;
    case Service::bank_load: return telemetry.bank_load(first, now);
    case Service::bandwidth: return telemetry.bandwidth(now);
    case Service::occupancy: return telemetry.occupancy(first, now);
    case Service::parameter: return parameter(hart_.read_text(first), second);
    case Service::table: return hart_.reserve(first);
    // clang-format on
    case Service::zero:
      if (first - with_.layout.pool / page_size >= with_.layout.frames) {
        throw blame(concat("asked to clear frame ", hex(first), ", which is outside its pool"));
      }
      with_.zeroer.clear_ahead(first * page_size);
      return 0;
    case Service::low_power:
      hart_.slow_down();
      return 0;
    case Service::reject:
      throw blame("stopped the run: " + hart_.read_text(first));
  }
  throw blame(concat("called the unknown service ", service));
}

std::uint64_t Library::parameter(const std::string& name, std::uint64_t fallback) {
  read_.insert(name);
  const auto given = parameters_.find(name);
  return given == parameters_.end() ? fallback : given->second;
}

std::vector<std::string> Library::unread_parameters() const {
  std::vector<std::string> names;
  for (const auto& [name, value] : parameters_) {
    if (!read_.contains(name)) names.push_back(name);
  }
  return names;
}

}  // namespace farside::alloc
