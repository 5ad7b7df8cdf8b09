// The NIC at work for its own cores: from a submitted operation to its last response.
#include <algorithm>

#include "components/base/text.h"
#include "components/xbgas/xbgas_nic.h"

namespace farside {

using isa::xbgas::Action;
using isa::xbgas::Operation;

bool XbgasNic::submit(const NicRequest& request) {
  if (request.operation.space == WorkQueue::register_space && work_queue_) [[unlikely]] {
    work_queue_->write_register(request);
    return true;
  }
  if (operations_.size() == settings_.queue) {
    if (std::ranges::find(refused_, request.client) == refused_.end()) {
      refused_.push_back(request.client);
    }
    return false;
  }
  requester_.items.push_back(
      operations_.add({request, timeline_.now(), {.since = timeline_.now()}}));
  requester_.has_work.notify(timeline_.now() + 1);
  return true;
}

bool XbgasNic::post(const NicRequest& request, NodeId target, std::span<const std::byte> data) {
  if (!submit(request)) return false;
  Transfer& transfer = operations_[requester_.items.back()];
  transfer.from_work_queue = true;
  transfer.target = target;
  transfer.inline_data = data;
  return true;
}

// An operation is looked up in the cycle after its issue at the earliest, one at a time.
Task<> XbgasNic::run_requester() {
  while (true) {
    while (requester_.items.empty()) co_await requester_.has_work.sleep();
    const std::uint32_t tag = requester_.items.front();
    requester_.items.pop_front();
    Transfer& transfer = operations_[tag];
    const Operation& operation = transfer.request.operation;

    const Cycle turn = std::max(timeline_.now(), transfer.issued + 1);
    transfer.journey.lap(&Journey::queue, turn);
    co_await timeline_.until(turn + (transfer.from_work_queue ? 1 : wiring_.nlb.latency()));
    std::optional<NodeId> target = transfer.from_work_queue ? transfer.target : wiring_.node.id;
    if (operation.space != 0) target = wiring_.nlb.lookup(operation.space);
    if (!target) target = co_await read_namespace_table(operation.space);
    if (!target) {
      fault(tag, operation.address,
            concat("unknown namespace ", operation.space, " in a remote access to"));
      continue;
    }
    transfer.target = *target;
    transfer.journey.lap(&Journey::nlb, timeline_.now());

    if (is_bulk(operation.action)) {
      const bool sent = co_await send_bulk(tag);
      if (!sent) continue;
    } else {
      while (unanswered_ == settings_.window) co_await requester_.has_work.sleep();
      PacketPtr packet = request_packet(tag, operation.address, operation.width);
      packet->value = operation.value;
      packet->desired = operation.desired;
      send_request(std::move(packet));
    }
    count_down(tag, transfer.journey);
  }
}

Task<std::optional<NodeId>> XbgasNic::read_namespace_table(std::uint64_t namespace_id) {
  const Address slot = wiring_.kernel.namespace_entry(namespace_id);
  if (slot == 0) co_return std::nullopt;
  co_await requester_.dma.read_table(slot);
  const std::uint64_t entry = wiring_.space.memory().read_word(slot);
  if (entry == 0) co_return std::nullopt;
  const auto node = static_cast<NodeId>(entry - 1);
  wiring_.nlb.fill(namespace_id, node);
  co_return node;
}

Task<bool> XbgasNic::send_bulk(std::uint32_t tag) {
  const NicRequest& request = operations_[tag].request;
  Journey& journey = operations_[tag].journey;
  const Operation& operation = request.operation;
  if (operation.value > sv39::user_end / operation.width) {
    fault(tag, operation.address,
          concat(operation.value,
                 " elements, more than an address space holds, in a bulk transfer at"));
    co_return false;
  }
  const Bytes total = operation.value * operation.width;
  for (Bytes offset = 0; offset < total; offset += max_payload) {
    // Data that waits to land, as behind a page fault, would otherwise pile up without bound.
    while (unanswered_ == settings_.window || lander_.items.size() > settings_.window)
      co_await requester_.has_work.sleep();
    const Bytes size = std::min(max_payload, total - offset);
    PacketPtr packet = request_packet(tag, operation.address + offset, size);
    if (const auto data = operations_[tag].inline_data; !data.empty()) {
      packet->data.assign(data.begin(), data.end());
    } else if (operation.action == Action::bulk_store) {
      Extent source = Extent::at(operation.buffer + offset, size);
      journey.lap(&Journey::queue, timeline_.now());
      const bool allowed = co_await requester_.dma.translate(source, Access::read);
      journey.translated(timeline_.now(), requester_.dma.take_fault_cycles());
      if (!allowed) {
        fault(tag, source.address, "bulk store from the unreadable local buffer at");
        co_return false;
      }
      packet->data.resize(size);
      source.read(wiring_.space, packet->data.data());
      co_await requester_.dma.access(source, false);
      journey.lap(&Journey::memory, timeline_.now());
    }
    send_request(std::move(packet));
    co_await timeline_.until(timeline_.now() + 1);
  }
  if (operation.action == Action::bulk_store) request.client->result(operation, 1);
  co_return true;
}

PacketPtr XbgasNic::request_packet(std::uint32_t tag, Address address, Bytes size) {
  const Transfer& transfer = operations_[tag];
  auto packet = std::make_unique<Packet>();
  packet->source = wiring_.node.id;
  packet->destination = transfer.target;
  packet->action = static_cast<std::uint8_t>(transfer.request.operation.action);
  packet->core = static_cast<std::uint16_t>(transfer.request.core);
  packet->tag = tag;
  packet->size = static_cast<std::uint32_t>(size);
  packet->address = address;
  return packet;
}

void XbgasNic::send_request(PacketPtr packet) {
  ++stats_.requests_sent;
  ++unanswered_;
  Transfer& transfer = operations_[packet->tag];
  ++transfer.packets_due;
  transfer.journey.lap(&Journey::queue, timeline_.now());
  packet->journey = transfer.journey;
  send(std::move(packet));
}

void XbgasNic::take_response(PacketPtr packet) {
  ++stats_.responses_received;
  if (unanswered_-- == settings_.window) requester_.has_work.notify(timeline_.now());
  const NicRequest& request = operations_[packet->tag].request;
  const Action action = request.operation.action;
  if (packet->kind == Packet::Kind::refusal) {
    return fault(packet->tag, packet->address,
                 concat("node ", packet->source, " refused a remote ",
                        writes(action) ? "store to the unwritable" : "load from the unreadable",
                        " address"));
  }
  if (action == Action::bulk_load) {
    lander_.items.push_back(std::move(packet));
    lander_.has_work.notify(timeline_.now());
    return;
  }
  if (!is_bulk(action)) request.client->result(request.operation, packet->value);
  count_down(packet->tag, packet->journey);
}

Task<> XbgasNic::run_lander() {
  while (true) {
    while (lander_.items.empty()) co_await lander_.has_work.sleep();
    PacketPtr packet = std::move(lander_.items.front());
    lander_.items.pop_front();
    if (lander_.items.size() == settings_.window) requester_.has_work.notify(timeline_.now());
    const Operation& operation = operations_[packet->tag].request.operation;
    Extent buffer =
        Extent::at(operation.buffer + (packet->address - operation.address), packet->size);
    packet->journey.lap(&Journey::queue, timeline_.now());
    const bool allowed = co_await lander_.dma.translate(buffer, Access::write);
    packet->journey.translated(timeline_.now(), lander_.dma.take_fault_cycles());
    if (!allowed) {
      fault(packet->tag, buffer.address, "bulk load into the unwritable local buffer at");
      continue;
    }
    buffer.write(wiring_.space, packet->data.data(), nobody);
    lander_.dma.start(buffer, true, written_, park(std::move(packet)));
  }
}

void XbgasNic::landed(PacketPtr packet) {
  packet->journey.lap(&Journey::memory, timeline_.now());
  count_down(packet->tag, packet->journey);
}

void XbgasNic::count_down(std::uint32_t tag, const Journey& journey) {
  Transfer& transfer = operations_[tag];
  if (--transfer.packets_due != 0) return;
  const NicRequest& request = transfer.request;
  if (request.operation.action == Action::bulk_load) request.client->result(request.operation, 1);
  request.client->acknowledged();
  measure(transfer, journey);
  operations_.remove(tag);
  for (NicClient* client : refused_) client->has_room();
  refused_.clear();
}

void XbgasNic::measure(const Transfer& transfer, const Journey& journey) {
  const Operation& operation = transfer.request.operation;
  const Cycle latency = timeline_.now() - transfer.issued;
  ++stats_.operations;
  stats_.operation_cycles += latency;
  parts_.add(journey, latency);
  Stats::Histogram& histogram = histograms_.of(operation.action);
  histogram.add(latency);
  Tracer* const tracer = wiring_.node.tracer;
  if (tracer == nullptr || !tracer->wants(transfer.issued, timeline_.now())) [[likely]]
    return;
  tracer->span("remote operations", histograms_.name_of(histogram), transfer.issued,
               timeline_.now(),
               concat("node ", transfer.target, " at ", hex(operation.address), "; nlb ",
                      journey.nlb, ", queue ", journey.queue, ", translation ", journey.translation,
                      ", fault ", journey.fault, ", memory ", journey.memory));
}

void XbgasNic::fault(std::uint32_t tag, Address address, const std::string& cause) {
  const Transfer& transfer = operations_[tag];
  wiring_.kernel.remote_fault({transfer.request.core, transfer.request.pc,
                               transfer.request.return_address, transfer.issued, address, cause});
}

}  // namespace farside
