// The cluster's registers, as one hart sees them. farside_rab.h says what each does.
#include "components/accelerator/small_hart.h"
#include "components/base/text.h"

namespace farside::accelerator {

Task<std::uint64_t> SmallHart::read_register(farside_register which) {
  const Settings& settings = domain_.settings;
  Rab& rab = hardware_.rab;
  switch (which) {
    case FARSIDE_HART:
      co_return id_;
    case FARSIDE_WORKERS:
      co_return workers_;
    case FARSIDE_SCRATCHPAD_FREE:
      co_return settings.scratchpad - (settings.harts * stack_size);
    case FARSIDE_RAB_MODE:
      co_return settings.slices << FARSIDE_MODE_SHIFT |
          (settings.handler == Handler::accelerator ? FARSIDE_MODE_WALKS : 0) |
          (settings.lru ? FARSIDE_MODE_LRU : 0) | (settings.direct ? FARSIDE_MODE_DIRECT : 0);
    case FARSIDE_EVENT_SLEEP:
      co_await hardware_.events.wait_for_event(id_);
      break;
    case FARSIDE_EVENT_BARRIER:
      co_await hardware_.events.barrier(agent);
      break;
    case FARSIDE_EVENT_MUTEX:
      co_await hardware_.events.lock(agent);
      break;
    case FARSIDE_RAB_MISS: {
      const std::uint64_t miss = co_await rab.take_miss(agent);
      co_return miss;
    }
    case FARSIDE_RAB_PROBE:
      co_return rab.probe(written_[which]);
    case FARSIDE_RAB_COLDEST:
      co_return rab.slices.coldest(FARSIDE_FIRST_DATA_SLICE);
    case FARSIDE_RAB_COMMIT:
      co_return answer_;
    default:
      fail(concat("read register ", which, ", which can only be written"));
  }
  co_return 0;
}

Task<> SmallHart::write_register(farside_register which, std::uint64_t value) {
  Rab& rab = hardware_.rab;
  written_[which] = value;
  switch (which) {
    case FARSIDE_EVENT_WAKE:
      if (value < workers_) {
        hardware_.events.send_event(value, agent.cycle);
      } else {
        fail(concat("woke worker ", value, ", but there are ", workers_));
      }
      break;
    case FARSIDE_EVENT_MUTEX:
      hardware_.events.unlock(agent);
      break;
    case FARSIDE_EVENT_RETRY:
      rab.retry(value, agent.cycle);
      break;
    case FARSIDE_DMA_BYTES:
      while (dma.pending() == DmaChannel::depth) co_await agent.sleep(Awaits::dma);
      start_transfer(value);
      break;
    case FARSIDE_DMA_WAIT:
      while (dma.pending() > value) co_await agent.sleep(Awaits::dma);
      break;
    case FARSIDE_RAB_COMMIT:
      answer_ = rab.slices.configure(
          {written_[FARSIDE_RAB_BEGIN], written_[FARSIDE_RAB_END], written_[FARSIDE_RAB_PHYSICAL]},
          value);
      break;
    case FARSIDE_RAB_FORWARD:
      if (value >= FARSIDE_FIRST_DATA_SLICE && value < domain_.settings.slices) {
        rab.forward(written_[FARSIDE_RAB_PROBE], value, agent.cycle);
      } else {
        fail(concat("offered the host slice ", value, ", which is not one for data"));
      }
      break;
    case FARSIDE_DMA_TO:
    case FARSIDE_DMA_FROM:
    case FARSIDE_RAB_PROBE:
    case FARSIDE_RAB_BEGIN:
    case FARSIDE_RAB_END:
    case FARSIDE_RAB_PHYSICAL:
      break;
    default:
      fail(concat("wrote register ", which, ", which can only be read"));
  }
}

void SmallHart::start_transfer(Bytes size) {
  if (size == 0) return;
  const Address to = written_[FARSIDE_DMA_TO], from = written_[FARSIDE_DMA_FROM];
  const bool outward = to < sv39::user_end;
  const Address local = outward ? from : to, shared = outward ? to : from;
  if (!hardware_.scratchpad.holds(local, size) || shared > sv39::user_end - size) {
    return fail(concat("asked for a DMA transfer of ", size, " bytes from ", hex(from), " to ",
                       hex(to), "; one side must fit the scratchpad, and the other be shared"));
  }
  dma.push({local, shared, size, outward, agent.pc});
}

}  // namespace farside::accelerator
