// A coroutine for work that takes simulated time, such as a page walk.
//
// A Task starts at once and runs until it has to wait, so work that never waits costs only a call.
// Await it or keep it: destroying a Task abandons its work. It must not throw.
#pragma once

#include <array>
#include <coroutine>
#include <cstddef>
#include <exception>
#include <new>
#include <utility>

namespace farside {
namespace detail {

// Frames come and go once for each miss, so each thread recycles them by size.
class FramePool {
 public:
  static void* allocate(std::size_t size) {
    if (size > largest) return ::operator new(size);
    void*& head = free_list(size);
    if (head == nullptr) return ::operator new((size + step - 1) / step * step);
    return std::exchange(head, *static_cast<void**>(head));
  }
  static void release(void* frame, std::size_t size) {
    if (size > largest) return ::operator delete(frame);
    *static_cast<void**>(frame) = std::exchange(free_list(size), frame);
  }

 private:
  static constexpr std::size_t step = 64, largest = 1024;
  static void*& free_list(std::size_t size) {
    static thread_local std::array<void*, largest / step> heads{};
    return heads[(size - 1) / step];
  }
};

template <class T>
struct Result {
  T value{};
  void return_value(T result) { value = std::move(result); }
  T take() { return std::move(value); }
};

template <>
struct Result<void> {
  void return_void() {}
  void take() {}
};

}  // namespace detail

template <class T = void>
class [[nodiscard]] Task {
 public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct ResumeCaller : std::suspend_always {
    std::coroutine_handle<> await_suspend(Handle done) noexcept { return done.promise().caller; }
  };

  struct promise_type : detail::Result<T> {
    std::coroutine_handle<> caller = std::noop_coroutine();

    // NOLINTNEXTLINE(misc-new-delete-overloads): the sized form below is its partner.
    static void* operator new(std::size_t size) { return detail::FramePool::allocate(size); }
    static void operator delete(void* frame, std::size_t size) {
      detail::FramePool::release(frame, size);
    }
    Task get_return_object() { return Task{Handle::from_promise(*this)}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    ResumeCaller final_suspend() noexcept { return {}; }
    void unhandled_exception() { std::terminate(); }
  };

  Task() = default;
  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Task& operator=(Task&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Task() {
    if (handle_) handle_.destroy();
  }

  bool await_ready() const { return handle_.done(); }
  void await_suspend(std::coroutine_handle<> caller) { handle_.promise().caller = caller; }
  T await_resume() { return handle_.promise().take(); }

 private:
  explicit Task(Handle handle) : handle_(handle) {}
  Handle handle_;
};

}  // namespace farside
