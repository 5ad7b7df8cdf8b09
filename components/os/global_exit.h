// The kernel's part in shmem_global_exit(), which a job's launcher plays on a real cluster: it
// tells the process to exit by a signal that the program cannot refuse, and kills it if it lingers.
// workloads/runtime/exit.c is the other side.
#pragma once

#include "components/os/virtual_memory.h"

namespace farside {

struct Process;

class GlobalExit {
 public:
  explicit GlobalExit(Process& process) : process_(process) {}

  // Where the runtime takes the signal. With 0 it is the program's handler of the last signal.
  void set_handler(Address handler) { handler_ = handler; }
  // Some node has touched layout::exit_request.
  void request(Bill& bill);
  // The process is exiting of its own accord, so it needs no signal.
  void start_grace_period();
  // The process has exited.
  void cancel();

 private:
  void kill(std::uint64_t unused);

  Process& process_;
  Address handler_ = 0;
  bool in_grace_period_ = false;
};

}  // namespace farside
