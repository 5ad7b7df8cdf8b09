// The bytes of one regular file, as a node sees them.
#pragma once

#include <array>
#include <map>
#include <memory>

#include "components/os/areas.h"
#include "components/os/files/host_file.h"

namespace farside {

// Where a file or folder really is.
enum class Home : std::uint8_t {
  host,    // The user's. The node changes only a copy.
  node,    // Made or changed by the node, and bound for its folder in the results.
  shared,  // Under os.writable, and changed in place.
  kernel,  // Made up, as /proc is.
};

// A node's folder in the results, and how much the node has written.
struct Store {
  // Throws Fatal past the limit.
  void grow(Bytes amount);
  // Where files are kept until the run ends and they take their names.
  std::filesystem::path workshop() const { return folder / "@open"; }

  std::filesystem::path folder;
  Bytes limit;
  Bytes used = 0;
  std::uint64_t files = 0;
  bool lost_data = false;  // A mapping could not be written back.
};

// Methods throw std::system_error for a fault that the guest should see, and otherwise Fatal.
class Contents : public std::enable_shared_from_this<Contents> {
 public:
  Contents(std::shared_ptr<Store> store, Home home, const std::filesystem::path& path, Bytes size);
  // An empty file of the node's own.
  explicit Contents(std::shared_ptr<Store> store);
  Contents(const Contents&) = delete;
  Contents& operator=(const Contents&) = delete;
  ~Contents();

  Home home() const { return home_; }
  HostFile& host() { return *host_; }

  Bytes size() const { return home_ == Home::shared ? host_->size() : size_; }
  Bytes read(Bytes offset, std::span<std::byte> into) const;
  void write(Bytes offset, std::span<const std::byte> from);
  void resize(Bytes size);
  // Of the part of the range that is within the file.
  void zero(Bytes offset, Bytes size);
  // Replaces a host file by the node's own copy of its first bytes.
  void copy_up(Bytes kept = never);

  // For mmap. Shared mappings of a file hold the same pages, which read() and write() see too.
  std::shared_ptr<Backing> map_privately();
  std::shared_ptr<Backing> map_shared(bool writable);
  void write_back();

  // Gives a file of the node's own its final name, or one more.
  void publish(const std::filesystem::path& path);

 private:
  class Mapping;
  struct Page {
    std::array<std::byte, page_size> bytes, written;  // Now, and when last written back.
  };

  // Runs a change to the host's file, which will then be `size` long.
  template <class Change>
  void change(Bytes size, Change apply);
  // Calls `visit(page, start, position, size)` for each part of a range that is in a mapped page.
  // The part lies at `start` in the page and at `position` in the range.
  template <class Visit>
  void each_mapped(Bytes offset, Bytes size, Visit visit) const;
  void zero_mapped(Bytes offset, Bytes size);

  std::shared_ptr<Store> store_;
  Home home_;
  std::unique_ptr<HostFile> host_;
  Bytes size_;
  bool published_ = false;
  std::map<Bytes, std::unique_ptr<Page>> pages_;  // By offset.
  unsigned shared_mappings_ = 0;
  bool mapped_for_writing_ = false;
};

}  // namespace farside
