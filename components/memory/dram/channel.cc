#include "components/memory/dram/channel.h"

#include <bit>
#include <span>

namespace farside {

DramChannel::DramChannel(const DramParams& params, Picoseconds burst, DramStats& stats)
    : params_(params),
      stats_(stats),
      burst_(burst),
      turnaround_(params.command_clock.period()),
      banks_(params.shape.banks_in_channel()),
      bus_(burst + std::max({params.ccd_l, params.cas + turnaround_,
                             params.cwl + std::max(params.wtr_l, params.wtr_s)})) {
  ranks_.assign(params.shape.ranks,
                {CommandCalendar(std::max({params.faw, params.rrd_l, params.rrd_s})), never});
  set_refreshes(params.refi / params.shape.ranks);
}

// The ranks take turns.
void DramChannel::set_refreshes(Picoseconds first) {
  for (std::size_t rank = 0; params_.refi != 0 && rank < ranks_.size(); ++rank) {
    ranks_[rank].refresh_due = first + params_.refi * rank / ranks_.size();
  }
}

void DramChannel::reset(Picoseconds now) {
  for (Bank& bank : banks_) bank = {.free = std::min(bank.free, std::max(now, last_access_))};
  set_refreshes(now + params_.refi / ranks_.size() / 2);
}

Picoseconds DramChannel::access(const DramAddress& address, bool write, Picoseconds now) {
  Bank& bank = banks_[address.bank];
  const std::uint64_t groups = std::min(params_.bank_groups, params_.shape.banks);
  DramCommand command{
      .time = std::max(now, is_open(address) ? bank.accessed : bank.free),
      .rank = static_cast<std::uint16_t>(address.bank >> std::countr_zero(params_.shape.banks)),
      .group = static_cast<std::uint16_t>(address.bank & (groups - 1)),
      .write = write};
  if (command.time >= ranks_[command.rank].refresh_due) {
    refresh(command.rank, command.time);
    command.time = std::max(command.time, bank.free);
  }

  if (is_open(address)) {
    ++stats_.row_hits;
  } else {
    ++(bank.row == never ? stats_.row_misses : stats_.row_conflicts);
    if (bank.row != never) command.time += params_.rp;
    const Picoseconds opened = activate(command, now);
    bank = {.row = address.row, .free = opened + params_.ras};
    command.time = opened + params_.rcd;
  }

  const std::size_t place = bus_.fit(command, [this](const auto& first, const auto& second) {
    return bus_spacing(first, second);
  });
  bus_.insert(place, command, now);
  ++bank.uses;
  bank.accessed = command.time;
  bank.free =
      std::max(bank.free, command.time + (write ? params_.cwl + burst_ + params_.wr : params_.rtp));
  last_access_ = std::max(last_access_, command.time);
  return command.time;
}

// Closes every row of the rank for the latest refresh that has fallen due. Any earlier one found
// the rank idle.
void DramChannel::refresh(std::uint16_t rank, Picoseconds now) {
  Picoseconds& due = ranks_[rank].refresh_due;
  const Picoseconds skipped = (now - due) / params_.refi * params_.refi;
  const auto banks = std::span(banks_).subspan(rank * params_.shape.banks, params_.shape.banks);
  Picoseconds start = due + skipped;
  for (const Bank& bank : banks) {
    start = std::max(start, std::max(due, bank.free) + (bank.row != never ? params_.rp : 0));
  }
  std::ranges::fill(banks, Bank{.free = start + params_.rfc});
  due += skipped + params_.refi;
}

Picoseconds DramChannel::activate(DramCommand command, Picoseconds now) {
  constexpr std::size_t in_window = 4;
  CommandCalendar& calendar = ranks_[command.rank].activations;
  const std::vector<DramCommand>& others = calendar.commands();
  while (true) {
    const std::size_t place = calendar.fit(command, [this](const auto& first, const auto& second) {
      return first.group == second.group ? params_.rrd_l : params_.rrd_s;
    });
    // With any four neighbours, it must span the window.
    const Picoseconds asked = command.time;
    for (std::size_t first = place - std::min(place, in_window);
         first <= place && first + in_window <= others.size() && command.time == asked; ++first) {
      const Picoseconds begin = std::min(asked, others[first].time);
      const Picoseconds end = std::max(asked, others[first + in_window - 1].time);
      if (end - begin < params_.faw) command.time = others[first].time + params_.faw;
    }
    if (command.time != asked) continue;
    calendar.insert(place, command, now);
    return asked;
  }
}

Picoseconds DramChannel::bus_spacing(const DramCommand& first, const DramCommand& second) const {
  const bool same_rank = first.rank == second.rank;
  const bool same_group = same_rank && first.group == second.group;
  if (first.write == second.write) {
    if (same_group) return std::max(burst_, params_.ccd_l);
    return same_rank || first.write ? burst_ : burst_ + turnaround_;
  }
  if (second.write) return params_.cas + burst_ + turnaround_ - params_.cwl;
  const Picoseconds written = params_.cwl + burst_;
  if (same_rank) return written + (same_group ? params_.wtr_l : params_.wtr_s);
  return std::max(written, params_.cas) + turnaround_ - params_.cas;
}

}  // namespace farside
