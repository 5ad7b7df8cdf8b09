// The process's descriptors, its standard streams, and the file system behind them.
#pragma once

#include "components/os/files/file_system.h"
#include "components/os/files/open_file.h"
#include "components/os/output.h"

namespace farside {

struct Process;

class Files {
 public:
  struct Descriptor {
    std::shared_ptr<OpenFile> file;
    bool close_on_exec = false;
  };

  // Throws InputError.
  explicit Files(Process& process);

  bool is_open(int number) const { return descriptors_.contains(number); }
  const std::map<int, Descriptor>& all() const { return descriptors_; }
  // These throw Errno.
  Descriptor& at(int number);
  // Both return the lowest free number from `least`.
  int free_number(int least = 0);
  int add(Descriptor descriptor, int least = 0);
  void replace(int number, Descriptor descriptor);
  void close(int number);

  // Saves the node's output and files. Throws Fatal.
  void finish();

  const std::shared_ptr<Store> store;
  FileSystem system;
  std::uint32_t creation_mask = 022;

 private:
  std::shared_ptr<OpenFile> open_input();
  std::shared_ptr<OpenFile> open_output(Output& output);

  Process& process_;
  Output standard_output_, standard_error_;
  std::map<int, Descriptor> descriptors_;
};

// Adds /dev, /proc and /sys.
void add_kernel_files(Process& process);

}  // namespace farside
