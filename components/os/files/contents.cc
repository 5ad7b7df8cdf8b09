#include "components/os/files/contents.h"

#include <algorithm>

#include "components/base/quantity.h"
#include "components/base/text.h"
#include "components/os/errno.h"

namespace farside {
namespace {

template <class Work>
void in_results(const Store& store, Work work) {
  try {
    work();
  } catch (const std::system_error& error) {
    throw Fatal{
        concat("the host could not write under ", store.folder, ": ", error.code().message())};
  }
}

}  // namespace

void Store::grow(Bytes amount) {
  if (amount > limit - used) {
    throw Fatal{concat("the node's output and files would pass ",
                       format_quantity(Quantity::size, limit), "; raise os.output_limit")};
  }
  used += amount;
}

class Contents::Mapping final : public Backing {
 public:
  Mapping(std::shared_ptr<Contents> file, bool shared, bool writable)
      : file_(std::move(file)), shared_(shared), writable_(writable) {
    file_->shared_mappings_ += shared_ ? 1 : 0;
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  ~Mapping() override {
    if (!shared_) return;
    try {
      file_->write_back();
    } catch (...) {
      file_->store_->lost_data = true;
    }
    if (--file_->shared_mappings_ != 0) return;
    file_->pages_.clear();
    file_->mapped_for_writing_ = false;
  }

  bool is_shared() const override { return shared_; }
  bool may_write() const override { return writable_; }
  void write_back() override { file_->write_back(); }
  void zero(Bytes offset, Bytes size) override { file_->zero(offset, size); }

  bool holds(Bytes offset) const override try {
    return offset < file_->size();
  } catch (const std::system_error&) {
    return false;
  }

  void read(Bytes offset, std::span<std::byte> page) override try {
    file_->read(offset, page);
  } catch (const std::system_error& error) {
    throw Fatal{concat("the host could not read the mapped file ", file_->host_->path(), ": ",
                       error.code().message())};
  }

  std::byte* shared_page(Bytes offset) override {
    if (!file_->pages_.contains(offset)) {
      auto page = std::make_unique<Page>();
      read(offset, page->bytes);
      page->written = page->bytes;
      file_->pages_.emplace(offset, std::move(page));
    }
    return file_->pages_.at(offset)->bytes.data();
  }

 private:
  std::shared_ptr<Contents> file_;
  bool shared_, writable_;
};

Contents::Contents(std::shared_ptr<Store> store, Home home, const std::filesystem::path& path,
                   Bytes size)
    : store_(std::move(store)), home_(home), host_(std::make_unique<HostFile>(path)), size_(size) {}

Contents::Contents(std::shared_ptr<Store> store) : Contents(std::move(store), Home::host, {}, 0) {
  copy_up();
}

Contents::~Contents() {
  if (home_ != Home::node || published_) return;
  store_->used -= size_;
  std::error_code left_behind;
  std::filesystem::remove(host_->path(), left_behind);
}

void Contents::copy_up(Bytes kept) {
  if (home_ != Home::host) return;
  kept = std::min(kept, size_);
  store_->grow(kept);
  in_results(*store_, [&] {
    auto copy = std::make_unique<HostFile>(store_->workshop() / std::to_string(store_->files++));
    std::filesystem::create_directories(store_->workshop());
    HostEntry(copy->path()).make_file(0666);
    std::vector<std::byte> part;
    for (Bytes done = 0; done < kept; done += part.size()) {
      part.resize(std::min(kept - done, huge_page_size));
      host_->read(done, part);
      copy->write(done, part);
    }
    host_ = std::move(copy);
  });
  home_ = Home::node;
  size_ = kept;
}

template <class Change>
void Contents::change(Bytes new_size, Change apply) {
  const Bytes old_size = size();
  if (new_size > old_size) store_->grow(new_size - old_size);
  if (new_size < old_size && home_ == Home::node) store_->used -= old_size - new_size;
  if (home_ == Home::shared) return apply();
  in_results(*store_, apply);
  size_ = new_size;
}

template <class Visit>
void Contents::each_mapped(Bytes offset, Bytes size, Visit visit) const {
  for (auto at = pages_.lower_bound(page_of(offset));
       at != pages_.end() && at->first < offset + size; ++at) {
    const Bytes begin = std::max(offset, at->first);
    visit(*at->second, page_offset(begin), begin - offset,
          std::min(offset + size, at->first + page_size) - begin);
  }
}

Bytes Contents::read(Bytes offset, std::span<std::byte> into) const {
  if (home_ != Home::shared && offset >= size_) return 0;
  const Bytes count = host_->read(offset, into);
  each_mapped(offset, count, [&](const Page& page, Bytes start, Bytes position, Bytes size) {
    std::copy_n(page.bytes.begin() + start, size, into.begin() + position);
  });
  return count;
}

void Contents::write(Bytes offset, std::span<const std::byte> from) {
  copy_up();
  change(std::max(size(), offset + from.size()), [&] { host_->write(offset, from); });
  each_mapped(offset, from.size(), [&](Page& page, Bytes start, Bytes position, Bytes size) {
    for (auto* copy : {&page.bytes, &page.written})
      std::copy_n(from.begin() + position, size, copy->begin() + start);
  });
}

void Contents::zero_mapped(Bytes offset, Bytes size) {
  each_mapped(offset, size, [](Page& page, Bytes start, Bytes /*position*/, Bytes count) {
    for (auto* copy : {&page.bytes, &page.written})
      std::fill_n(copy->begin() + start, count, std::byte{0});
  });
}

void Contents::zero(Bytes offset, Bytes count) {
  if (offset >= size()) return;
  count = std::min(count, size() - offset);
  copy_up();
  change(size(), [&] { host_->zero(offset, count); });
  zero_mapped(offset, count);
}

void Contents::resize(Bytes new_size) {
  copy_up(new_size);
  const Bytes kept = std::min(new_size, size());
  change(new_size, [&] { host_->resize(new_size); });
  zero_mapped(kept, never - kept);
}

std::shared_ptr<Backing> Contents::map_privately() {
  return std::make_shared<Mapping>(shared_from_this(), false, true);
}

std::shared_ptr<Backing> Contents::map_shared(bool writable) {
  if (writable) copy_up();
  mapped_for_writing_ |= writable;
  return std::make_shared<Mapping>(shared_from_this(), true, writable);
}

void Contents::write_back() {
  if (!mapped_for_writing_) return;
  const Bytes end = size();
  for (const auto& entry : pages_) {
    const Bytes offset = entry.first;
    Page& page = *entry.second;
    const Bytes limit = std::min(page_size, end - std::min(end, offset));
    const auto differs = [&](Bytes index) { return page.bytes[index] != page.written[index]; };
    for (Bytes first = 0, last = 0; first < limit; first = last + 1) {
      // In a shared file, the unchanged bytes between may be another node's.
      for (last = first; last < limit && (differs(last) || (last > first && home_ == Home::node));)
        ++last;
      if (last == first) continue;
      change(end, [&] {
        host_->write(offset + first, std::span(page.bytes).subspan(first, last - first));
      });
    }
    page.written = page.bytes;
  }
}

void Contents::publish(const std::filesystem::path& path) {
  if (published_) {
    std::filesystem::create_hard_link(host_->path(), path);  // Its size counted only once.
    return;
  }
  std::filesystem::rename(host_->path(), path);
  host_->moved_to(path);
  published_ = true;
}

}  // namespace farside
