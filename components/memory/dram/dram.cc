#include "components/memory/dram/dram.h"

#include <bit>

#include "components/base/text.h"

namespace farside {

Dram::Dram(const DramParams& params, Bytes line, DramListener& listener)
    : params_(params), line_shift_(std::countr_zero(line)) {
  if (params.refi != 0 && params.refi < 2 * params.rfc) {
    throw InputError("dram.refi is ", format_quantity(Quantity::time, params.refi),
                     ", of which dram.rfc (", format_quantity(Quantity::time, params.rfc),
                     ") would take over half; lengthen the one or shorten the other");
  }
  const Picoseconds burst = Clock{params.shape.bytes_per_second / line}.period();
  controllers_.reserve(params.shape.channels);
  for (std::uint64_t channel = 0; channel < params.shape.channels; ++channel) {
    controllers_.emplace_back(params_, burst, stats_, listener);
  }
}

// A request takes a clock to enter its controller.
Picoseconds Dram::access(Address line, DramOperation operation, Picoseconds now,
                         std::uint64_t token) {
  const DramShape& shape = params_.shape;
  const std::uint64_t number = line >> line_shift_;
  const std::uint64_t rows = line >> std::countr_zero(shape.row_span());
  const DramAddress address{
      .line = number >> std::countr_zero(shape.channels),
      .row = rows >> std::countr_zero(shape.banks_in_channel()),
      .bank = static_cast<std::uint32_t>(rows & (shape.banks_in_channel() - 1))};
  return controllers_[number & (shape.channels - 1)].access(
      {address, operation, now + params_.command_clock.period(), token});
}

void Dram::reset(Picoseconds now) {
  for (DramController& controller : controllers_) controller.reset(now);
}

Picoseconds Dram::next_decision() const {
  Picoseconds next = never;
  for (const DramController& controller : controllers_) {
    next = std::min(next, controller.next_decision());
  }
  return next;
}

void Dram::advance(Picoseconds now) {
  for (DramController& controller : controllers_) {
    while (controller.next_decision() <= now) controller.advance(controller.next_decision());
  }
}

}  // namespace farside
