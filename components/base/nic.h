// The path of an xBGAS operation: core, arbiter, NIC, network.
#pragma once

#include <cstdint>

#include "components/base/address_space.h"
#include "isa/xbgas.h"
#include "network/packet.h"

namespace farside {

class NicClient {
 public:
  // The operation's register result is `value`.
  virtual void result(const isa::xbgas::Operation& operation, std::uint64_t value) = 0;
  // The operation is complete at its target.
  virtual void acknowledged() = 0;
  // The NIC has room again.
  virtual void has_room() = 0;

 protected:
  ~NicClient() = default;
};

struct NicRequest {
  isa::xbgas::Operation operation;
  CoreId core;
  Address pc;
  Address return_address;  // For a crash report: the issuing call may have returned by then.
  NicClient* client;
};

class Nic {
 public:
  virtual ~Nic() = default;

  virtual void start() = 0;
  // False if its queue is full; the client then hears when there is room.
  virtual bool submit(const NicRequest& request) = 0;
  // The last flit of a packet arrives at `cycle`.
  virtual void receive(PacketPtr packet, Cycle cycle) = 0;
  // Whether any of this node's own operations is unfinished.
  virtual bool busy() const = 0;
};

// A core's arbiter, which sends namespace 0 to the core's own caches and the rest to the NIC.
class Arbiter {
 public:
  class Client {
   public:
    // An operation moved on. `ready` is the base register that it wrote, or 0.
    virtual void remote_progress(unsigned ready) = 0;

   protected:
    ~Client() = default;
  };

  virtual ~Arbiter() = default;

  virtual void report_to(Client& client) = 0;
  virtual bool is_local(const isa::xbgas::Operation& operation) const = 0;
  // Moves the data of a local operation whose pages the core has translated.
  virtual bool execute_locally(const isa::xbgas::Operation& operation, Reserver thread) = 0;
  // False if the NIC is full.
  virtual bool send(const isa::xbgas::Operation& operation, Address pc) = 0;
  virtual unsigned results_due() const = 0;
  virtual unsigned unacknowledged() const = 0;
  // A context switch ends the thread's remote reservation.
  virtual void drop_reservation() = 0;
};

}  // namespace farside
