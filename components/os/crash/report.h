// The lines that follow a failure's cause. Each text starts with a newline.
#pragma once

#include <string>

#include "components/os/process.h"

namespace farside {

std::string backtrace_of(const Process& process, const Context& context);
// The base registers, and the extended ones that are not zero.
std::string registers_of(const Context& context);
// The instruction that issued a remote access, and where its thread has gone since.
std::string history_of(const Process& process, const RemoteFault& fault);

}  // namespace farside
