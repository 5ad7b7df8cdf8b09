#include "components/os/files/open_file.h"

#include <algorithm>

#include "components/os/errno.h"

namespace farside {

Bytes OpenFile::read(Bytes offset, std::span<std::byte> into) {
  if (!inode->contents) throw Errno{EISDIR};
  return inode->contents->read(offset, into);
}

Bytes OpenFile::write(Bytes offset, std::span<const std::byte> from) {
  if (!inode->contents) throw Errno{EINVAL};
  inode->contents->write(offset, from);
  return from.size();
}

Bytes TextFile::size() {
  if (!text_) text_ = source_();
  return text_->size();
}

Bytes TextFile::read(Bytes offset, std::span<std::byte> into) {
  return offset >= size() ? 0
                          : text_->copy(reinterpret_cast<char*>(into.data()), into.size(), offset);
}

Bytes Device::read(Bytes /*offset*/, std::span<std::byte> into) {
  if (!source_) return 0;
  source_(into);
  return into.size();
}

Bytes Device::write(Bytes /*offset*/, std::span<const std::byte> from) {
  if (sink_) sink_(from);
  return from.size();
}

}  // namespace farside
