// /dev, /proc and /sys. They describe the simulated node, and hide the host's.
#include <charconv>
#include <iomanip>

#include "components/base/text.h"
#include "components/os/errno.h"
#include "components/os/files/files.h"
#include "components/os/layout.h"
#include "components/os/process.h"

namespace farside {
namespace {

class Builder {
 public:
  explicit Builder(FileSystem& system) : system_(system) {}

  InodePtr add(const std::filesystem::path& path, std::uint32_t mode, Home home = Home::kernel) {
    InodePtr folder = system_.root();
    for (const std::filesystem::path& name : path.parent_path()) {
      if (!folder->children.contains(name.native()))
        FileSystem::attach(folder, name, system_.make(S_IFDIR | 0555, Home::kernel));
      folder = folder->children.at(name);
    }
    InodePtr inode = system_.make(mode, home);
    FileSystem::attach(folder, path.filename(), inode);
    return inode;
  }

  void link(const std::string& path, const std::string& target) {
    add(path, S_IFLNK | 0777)->target = target;
  }

  void text(const std::string& path, const std::function<std::string()>& write) {
    const InodePtr inode = add(path, S_IFREG | 0444);
    inode->open = [weak = std::weak_ptr(inode), write] {
      return std::make_shared<TextFile>(weak.lock(),
                                        [write] { return std::make_shared<std::string>(write()); });
    };
  }

  void device(const std::string& path, std::uint64_t number, const Device::Source& source,
              const Device::Sink& sink = nullptr) {
    const InodePtr inode = add(path, S_IFCHR | 0666);
    inode->device = number;
    inode->open = [weak = std::weak_ptr(inode), source, sink] {
      return std::make_shared<Device>(weak.lock(), 0, source, sink);
    };
  }

 private:
  FileSystem& system_;
};

std::string maps(const Process& process) {
  std::ostringstream out;
  out << std::hex << std::setfill('0');
  for (const auto& [begin, area] : process.memory.areas().all()) {
    const sv39::Entry allowed = area.permissions;
    out << std::setw(8) << begin << '-' << std::setw(8) << area.end << ' '
        << ((allowed & sv39::readable) != 0 ? 'r' : '-')
        << ((allowed & sv39::writable) != 0 ? 'w' : '-')
        << ((allowed & sv39::executable) != 0 ? 'x' : '-') << (area.is_shared() ? 's' : 'p') << ' '
        << std::setw(8) << (area.backing ? area.offset : 0) << " 00:00 0"
        << (area.end == layout::stack_top ? " [stack]"
            : begin == layout::vdso       ? " [vdso]"
                                          : "")
        << '\n';
  }
  return out.str();
}

// What is mapped, resident, shared with the program's file, code, unused, data, and
// unused.
std::string memory_in_pages(const Process& process) {
  Bytes shared = 0, code = 0;
  for (const Program::Segment& segment : process.program->segments) {
    if ((segment.permissions & sv39::writable) == 0) shared += segment.contents.size();
    if ((segment.permissions & sv39::executable) != 0) code += segment.end - segment.begin;
  }
  const Areas::Totals& totals = process.memory.areas().totals();
  return concat(totals.mapped / page_size, ' ', process.memory.used_bytes() / page_size, ' ',
                shared / page_size, ' ', code / page_size, " 0 ", totals.data / page_size, " 0\n");
}

// Linux does not know xBGAS.
std::string cpu_info(const CoreSet& cores) {
  const auto spelt = [](isa::Extensions set) {
    return isa::isa_string(set & ~isa::extensions("x")) + "_zawrs_zicntr_zicsr_zifencei";
  };
  std::string text;
  for (CoreId core = 0; core < cores.visible(); ++core) {
    text += concat("processor\t: ", core, "\nisa\t\t: ", spelt(cores.usable()),
                   "\nmmu\t\t: sv39\nhart isa\t: ", spelt(cores.isas[core]), "\n\n");
  }
  return text;
}

void add_devices(Builder& build, Process& process) {
  const auto zeros = [](std::span<std::byte> into) { std::ranges::fill(into, std::byte{0}); };
  const auto noise = [&process](std::span<std::byte> into) { process.fill_randomly(into); };
  build.device("dev/null", 0x103, nullptr);
  build.device("dev/zero", Device::zero, zeros);
  build.device("dev/full", 0x107, zeros, [](std::span<const std::byte>) { throw Errno{ENOSPC}; });
  build.device("dev/random", 0x108, noise);
  build.device("dev/urandom", 0x109, noise);
  std::error_code left_empty;
  build.add("dev/shm", S_IFDIR | 01777, Home::host)->host_path =
      std::filesystem::canonical("/dev/shm", left_empty);
  int number = 0;
  for (const char* stream : {"dev/stdin", "dev/stdout", "dev/stderr"}) {
    build.add(stream, S_IFCHR | 0666)->open = [&process, own = number++] {
      return process.files->at(own).file;
    };
  }
}

std::string describe(const Inode& inode) try {
  const InodePtr folder = inode.parent.lock();
  if (S_ISFIFO(inode.mode)) return concat("pipe:[", inode.number, "]");
  if (!folder) return concat("anon_inode:[", inode.number, "]");
  return concat((std::filesystem::path(FileSystem::path_of(folder)) / inode.name).native(),
                inode.links == 0 ? " (deleted)" : "");
} catch (const Errno&) {
  return "(deleted)";
}

// The link for a descriptor, or null. Opening it opens the file afresh, but a pipe or a standard
// stream is shared.
InodePtr descriptor_link(Files& files, const std::string& name) {
  int number = -1;
  std::from_chars(name.data(), name.data() + name.size(), number);
  if (!files.is_open(number) || name != std::to_string(number)) return nullptr;
  const std::shared_ptr<OpenFile>& file = files.at(number).file;
  InodePtr link = files.system.make(S_IFLNK | 0700, Home::kernel);
  link->target = describe(*file->inode);
  link->referent = file->inode;
  if (file->inode->home == Home::kernel && file->inode->parent.expired()) {
    link->referent = files.system.make(file->inode->mode, Home::kernel);
    link->referent->open = [weak = std::weak_ptr(file)] {
      if (weak.expired()) throw Errno{ENXIO};
      return weak.lock();
    };
  }
  return link;
}

void add_descriptors(Builder& build, Files& files) {
  const auto names = [&files] {
    std::vector<std::string> all;
    for (const auto& entry : files.all()) all.push_back(std::to_string(entry.first));
    return all;
  };
  build.add("proc/self/fd", S_IFDIR | 0500)->listing = std::make_unique<Listing>(
      Listing{names, [&files](const std::string& name) { return descriptor_link(files, name); }});
  build.link("dev/fd", "/proc/self/fd");
}

void add_processors(Builder& build, Process& process) {
  const CoreId cores = process.params.cores.visible();
  const auto all = [cores] { return cores == 1 ? "0\n" : concat("0-", cores - 1, "\n"); };
  const std::string folder = "sys/devices/system/cpu/";
  for (const char* name : {"online", "possible", "present"}) build.text(folder + name, all);
  for (CoreId core = 0; core < cores; ++core)
    build.text(concat(folder, "cpu", core, "/online"), [] { return "1\n"; });
  build.text("proc/cpuinfo", [&process] { return cpu_info(process.params.cores); });
}

}  // namespace

void add_kernel_files(Process& process) {
  Builder build(process.files->system);
  add_devices(build, process);
  add_processors(build, process);
  add_descriptors(build, *process.files);
  build.text("proc/meminfo", [&memory = process.memory] {
    const Bytes free = memory.free_bytes() / 1024;
    return concat("MemTotal: ", memory.params().memory / 1024, " kB\nMemFree: ", free,
                  " kB\nMemAvailable: ", free, " kB\n");
  });
  build.text("proc/self/maps", [&process] { return maps(process); });
  build.text("proc/self/status", [&process] {
    const VirtualMemory& memory = process.memory;
    const Areas::Totals& totals = memory.areas().totals();
    return concat("Pid:\t", Scheduler::first_thread, "\nVmSize:\t", totals.mapped / 1024,
                  " kB\nVmLck:\t", totals.locked / 1024, " kB\nVmHWM:\t",
                  memory.peak_bytes() / 1024, " kB\nVmRSS:\t", memory.used_bytes() / 1024,
                  " kB\nVmData:\t", totals.data / 1024, " kB\nThreads:\t",
                  process.scheduler.live_threads(), "\n");
  });
  build.text("proc/self/statm", [&process] { return memory_in_pages(process); });
  // glibc reads this link at every start. It goes through another, so that where a program is kept
  // does not change its timing.
  std::error_code left_empty;
  const std::filesystem::path program =
      std::filesystem::absolute(process.params.program, left_empty);
  build.link("proc/program", program.parent_path());
  build.link("proc/self/exe", "/proc/program" / program.filename());
}

}  // namespace farside
