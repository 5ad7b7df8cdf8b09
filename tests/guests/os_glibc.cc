// C++ as Debian's cross compiler builds it: iostreams, exceptions, thread-local data and OpenMP.
#include <omp.h>

#include <condition_variable>
#include <fstream>
#include <iostream>
#include <mutex>
#include <thread>

namespace {

struct Local {
  ~Local() { std::cout << "destroyed " << value << '\n'; }
  int value = 5;
};
thread_local Local local;

void throw_in_thread() {
  local.value = 6;
  try {
    throw std::runtime_error("thrown");
  } catch (const std::exception& error) {
    std::cout << error.what() << '\n';
  }
}

}  // namespace

int main(int argc, char** /*argv*/) {
  if (argc > 1) {
    std::cout << std::thread::hardware_concurrency() << ' ' << omp_get_max_threads() << '\n';
    return 0;
  }
  std::thread(throw_in_thread).join();
  std::ofstream("number") << 2.5 << std::endl;
  double number = 0;
  std::ifstream("number") >> number;

  std::mutex mutex;
  std::unique_lock lock(mutex);
  const std::cv_status status =
      std::condition_variable().wait_for(lock, std::chrono::milliseconds(2));

  long sum = 0;
#pragma omp parallel for reduction(+ : sum) schedule(dynamic, 50) num_threads(4)
  for (long index = 0; index < 2000; ++index) sum += index * index;
  std::cout << number << ' ' << local.value << ' ' << (status == std::cv_status::timeout) << ' '
            << sum << '\n';
}
