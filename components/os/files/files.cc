#include "components/os/files/files.h"

#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstring>

#include "components/base/text.h"
#include "components/os/errno.h"
#include "components/os/process.h"

namespace farside {
namespace {

namespace fs = std::filesystem;

fs::path existing(const char* key, const std::string& path) {
  std::error_code error;
  fs::path found = fs::canonical(path, error);
  if (error) throw InputError(key, ": cannot use '", path, "' (", error.message(), ")");
  return found;
}

std::vector<fs::path> writable_paths(const std::string& list) {
  std::vector<fs::path> paths;
  std::istringstream in(list);
  for (std::string path; std::getline(in, path, ':');) {
    if (!path.empty()) paths.push_back(existing("os.writable", path));
  }
  return paths;
}

// All of the simulator's own standard input, read once for every node when a guest first asks.
TextFile::Text own_input() {
  static const char* trouble =
      "standard input is unreadable or longer than 1GiB; give a file with --stdin";
  static const TextFile::Text text = []() -> TextFile::Text {
    constexpr Bytes most = Bytes{1} << 30;
    auto all = std::make_shared<std::string>();
    std::array<char, 1 << 16> part{};
    // A signal ends poll(), where read() would start again and keep the run from being stopped.
    for (pollfd input{.fd = STDIN_FILENO, .events = POLLIN}; poll(&input, 1, -1) > 0;) {
      const ssize_t count = read(STDIN_FILENO, part.data(), part.size());
      if (count == 0) return all;
      if (count < 0 || all->size() + count > most) return nullptr;
      all->append(part.data(), count);
    }
    trouble = "interrupted while it waited for standard input";
    return nullptr;
  }();
  if (!text) throw Fatal{trouble};
  return text;
}

fs::path path_for(const Process& process, const char* folder, const char* ending) {
  return fs::path(process.params.out) / folder / concat(process.node.id, ending);
}

}  // namespace

Files::Files(Process& process)
    : store(std::make_shared<Store>(
          Store{path_for(process, "files", ""), process.params.output_limit})),
      system(store, process.params.out, writable_paths(process.params.writable),
             [&process] { add_kernel_files(process); }),
      process_(process),
      standard_output_(path_for(process, "stdout", ".txt")),
      standard_error_(path_for(process, "stderr", ".txt")) {
  add({open_input()});
  add({open_output(standard_output_)});
  add({open_output(standard_error_)});
}

std::shared_ptr<OpenFile> Files::open_input() {
  const std::string& name = process_.params.input;
  InodePtr inode = system.make(S_IFREG | 0444, Home::kernel);
  if (name == "-") return std::make_shared<TextFile>(inode, own_input);
  if (name.empty() || name == "/dev/null") {
    return std::make_shared<TextFile>(inode, [this] {
      if (process_.params.input.empty())
        process_.warn("the program looked at its standard input, which is empty; see --stdin");
      return std::make_shared<std::string>();
    });
  }
  const fs::path path = existing("stdin", name);
  if (!fs::is_regular_file(path))
    throw InputError("stdin: '", name, "' is not a regular file; pipe it to `farside run` instead");
  if (access(path.c_str(), R_OK) != 0)
    throw InputError("stdin: cannot read '", name, "' (", std::strerror(errno), ")");
  inode->contents = std::make_shared<Contents>(store, Home::host, path, fs::file_size(path));
  return std::make_shared<OpenFile>(inode);
}

// It looks enough like a terminal that C libraries flush each line, so a crash keeps what was
// printed.
std::shared_ptr<OpenFile> Files::open_output(Output& output) {
  InodePtr inode = system.make(S_IFCHR | 0620, Home::kernel);
  inode->device = Device::terminal_major << 8;
  return std::make_shared<Device>(
      inode, open_flag::write_only, nullptr, [this, &output](std::span<const std::byte> bytes) {
        store->grow(bytes.size());
        if (!output.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()}))
          throw Fatal{concat("the host could not write ", output.path())};
      });
}

Files::Descriptor& Files::at(int number) {
  const auto found = descriptors_.find(number);
  if (found == descriptors_.end()) throw Errno{EBADF};
  return found->second;
}

int Files::free_number(int least) {
  for (auto at = descriptors_.lower_bound(least); at != descriptors_.end() && at->first == least;
       ++at)
    ++least;
  if (const Limit limit = process_.limit(RLIMIT_NOFILE);
      static_cast<std::uint64_t>(least) >= limit.soft) {
    if (descriptors_.size() >= limit.soft)
      process_.warn(concat("the program reached its limit of ", limit.soft, " open files"));
    throw Errno{EMFILE};
  }
  return least;
}

int Files::add(Descriptor descriptor, int least) {
  return descriptors_.emplace(free_number(least), std::move(descriptor)).first->first;
}

void Files::replace(int number, Descriptor descriptor) {
  if (static_cast<std::uint64_t>(number) >= process_.limit(RLIMIT_NOFILE).soft) throw Errno{EBADF};
  if (is_open(number)) close(number);
  descriptors_.emplace(number, std::move(descriptor));
}

// The process's record locks go with any of the file's descriptors.
void Files::close(int number) {
  if (const OpenFile& file = *at(number).file; !file.is_path_only())
    file.inode->locks.release(nullptr);
  descriptors_.erase(number);
}

void Files::finish() {
  const bool output_saved = standard_output_.flush(), error_saved = standard_error_.flush();
  system.publish();
  if (!output_saved || !error_saved)
    throw Fatal{concat("the host could not write ",
                       (output_saved ? standard_error_ : standard_output_).path())};
}

}  // namespace farside
