// The vector unit's timing, against formulas. Unless a test says otherwise there are 2 lanes and
// VLEN is 2048, so a register holds 32 doubles in 16 rows, and the bus carries 8 bytes a cycle.
#include <gtest/gtest.h>

#include <map>

#include "components/memory/snoop_bus.h"
#include "components/vector/ara_unit.h"

namespace farside {
namespace {

using Need = VectorUnit::Step::Need;

constexpr unsigned base_register = 10, stride_register = 11;
constexpr Cycle memory_latency = 14;

constexpr std::uint32_t arithmetic(unsigned code, unsigned family, unsigned vd, unsigned vs2,
                                   unsigned vs1) {
  return code << 26 | 1U << 25 | vs2 << 20 | vs1 << 15 | family << 12 | vd << 7 | 0x57;
}
constexpr std::uint32_t access(unsigned opcode, unsigned mode, unsigned vd, unsigned rs2) {
  return mode << 26 | 1U << 25 | rs2 << 20 | base_register << 15 | 7U << 12 | vd << 7 | opcode;
}
constexpr std::uint32_t masked(std::uint32_t word) { return word & ~(1U << 25); }
constexpr std::uint32_t vadd(unsigned vd, unsigned vs) { return arithmetic(0x00, 0, vd, vs, vs); }
constexpr std::uint32_t vfadd(unsigned vd, unsigned vs) { return arithmetic(0x00, 1, vd, vs, vs); }
constexpr std::uint32_t vfmin(unsigned vd, unsigned vs) { return arithmetic(0x04, 1, vd, vs, vs); }
constexpr std::uint32_t vfdiv(unsigned vd, unsigned vs) { return arithmetic(0x20, 1, vd, vs, vs); }
constexpr std::uint32_t vmseq(unsigned vd, unsigned vs) { return arithmetic(0x18, 0, vd, vs, vs); }
constexpr std::uint32_t vslidedown(unsigned vd, unsigned vs, unsigned offset) {
  return arithmetic(0x0f, 3, vd, vs, offset);
}
constexpr std::uint32_t vfredusum = arithmetic(0x01, 1, 1, 2, 3);
constexpr std::uint32_t vfredosum = arithmetic(0x03, 1, 1, 2, 3);
constexpr std::uint32_t vmv_x_s(unsigned vs) { return arithmetic(0x10, 2, 5, vs, 0); }
constexpr std::uint32_t vcpop(unsigned vs) { return arithmetic(0x10, 2, 5, vs, 0x10); }
constexpr std::uint32_t vle(unsigned vd) { return access(0x07, 0, vd, 0); }
constexpr std::uint32_t vse(unsigned vs) { return access(0x27, 0, vs, 0); }
constexpr std::uint32_t vlse(unsigned vd) { return access(0x07, 2, vd, stride_register); }
constexpr std::uint32_t vsse(unsigned vs) { return access(0x27, 2, vs, stride_register); }
constexpr std::uint32_t vluxei(unsigned vd, unsigned vs) { return access(0x07, 1, vd, vs); }
constexpr std::uint32_t vlseg(unsigned vd, unsigned fields) { return vle(vd) | (fields - 1) << 29; }
constexpr std::uint32_t vsetvli_e64_m1 = 0x18U << 20 | base_register << 15 | 7U << 12 | 0x57;

// Every page is mapped to itself, and always hits.
struct FlatMmu final : Mmu {
  bool probe(Address& /*address*/, Access /*access*/, Cycle /*now*/) override { return true; }
  void count_hits(std::uint64_t /*fetches*/, std::uint64_t data) override { hits += data; }
  Task<std::optional<Address>> translate(Address address, Access /*access*/,
                                         Requester& /*requester*/) override {
    co_return address;
  }
  void switch_thread(Reserver /*thread*/) override {}
  void clear() override {}
  std::uint64_t hits = 0;
};

struct FixedMemory final : MemoryPort {
  Cycle access(const MemoryRequest& request) override {
    ++accesses;
    if (!replies_late) return request.issued + memory_latency;
    due.emplace(request.issued + memory_latency, request);
    return unknown;
  }
  void reply() {
    const auto next = due.extract(due.begin());
    next.mapped().client->completed(next.mapped().token, next.key());
  }
  bool replies_late = false;
  unsigned accesses = 0;
  std::multimap<Cycle, MemoryRequest> due;
};

struct RigParams : Params {
  L1Params l1 = nested<L1Params>();
  VectorParams vector = nested<VectorParams>();
};

// The unit behind a core that issues nothing else.
class Rig final : private VectorUnit::Client {
 public:
  explicit Rig(std::initializer_list<Config::Values::value_type> values = {})
      : config_(values), params_{{config_}} {
    unit.report_to(*this);
    hart.x[base_register] = 0x10000;
    hart.x[stride_register] = 512;
    shape(32);
  }

  Rig& shape(std::uint64_t vl, unsigned width = 64, unsigned lmul = 1) {
    const std::uint64_t vtype = std::countr_zero(width / 8) << 3 | std::countr_zero(lmul);
    hart.set_vector_control({0, vl, vtype, 0});
    return *this;
  }

  // Returns when the last of them is done.
  Cycle run(const std::vector<std::uint32_t>& words) {
    for (const std::uint32_t word : words) {
      VectorUnit::Step step = unit.start(word, now, 0);
      for (; step.need == Need::reply; step = unit.resume()) memory.reply();
      now = step.cycle + 1;
    }
    while (!memory.due.empty()) memory.reply();
    return unit.idle();
  }

  std::uint64_t count(std::string_view name) const {
    for (const Stats::Entry& entry : registry_.back()->entries()) {
      if (entry.declared.name == name) return *entry.counter;
    }
    return never;
  }

 private:
  void vector_progress(Cycle /*cycle*/) override {}

  Config config_;
  RigParams params_;
  Timeline timeline_{{64, never, never}};
  StatRegistry registry_;

 public:
  Cycle now = 0;
  isa::Hart hart{2048};
  FlatMmu mmu;
  FixedMemory memory;
  SnoopBus bus{memory};
  L1Cache l1d{params_.l1.data, 0, bus, registry_};
  AraUnit unit{params_.vector,
               {{0, Clock{1'000'000}, timeline_, registry_}, 0, hart, mmu, {}, l1d, bus}};
};

// From the core to the dispatcher 2, to the sequencer 1, and to the first read 3.
constexpr Cycle first_read = 6;
// A row read at r is written at r + 3 + stages, and the last is known to be done 2 later.
constexpr Cycle alone(Cycle rows, Cycle stages) { return first_read + rows - 1 + 3 + stages + 2; }
// The first request leaves at 3 + 3 set-up + 2 more for its translation. The port adds 2, and the
// last beat is written 2 after it arrives.
constexpr Cycle first_beat = 8 + 2 + memory_latency;
constexpr Cycle load_alone(Cycle beats) { return first_beat + beats - 1 + 2 + 2; }

TEST(VectorThroughput, IsOneRowACycle) {
  EXPECT_EQ(Rig().run({vadd(1, 2)}), alone(16, 0));
  EXPECT_EQ(Rig().run({vfadd(1, 2)}), alone(16, 5));
  EXPECT_EQ(Rig().shape(31).run({vfadd(1, 2)}), alone(16, 5));
  EXPECT_EQ(Rig().shape(30).run({vfadd(1, 2)}), alone(15, 5));
  EXPECT_EQ(Rig().shape(32, 32).run({vfadd(1, 2)}), alone(8, 4));
  EXPECT_EQ(Rig().shape(256, 64, 8).run({vfadd(8, 16)}), alone(128, 5));
  EXPECT_EQ((Rig{{"vector.lanes", "8"}}).run({vfadd(1, 2)}), alone(4, 5));
}

TEST(VectorThroughput, IndependentInstructionsFillOnePipe) {
  std::vector<std::uint32_t> words;
  for (unsigned vd = 1; vd <= 20; ++vd) words.push_back(vfadd(vd, 31));
  EXPECT_EQ(Rig().run(words), alone(20 * 16, 5));
}

TEST(VectorThroughput, TwoPipesOverlap) {
  EXPECT_EQ(Rig().run({vadd(1, 2), vfadd(3, 4)}), 3 + alone(16, 5));  // Dispatch takes 3.
}

TEST(VectorThroughput, ShortVectorsGoAtTheRateOfDispatch) {
  std::vector<std::uint32_t> words;
  for (unsigned vd = 1; vd <= 10; ++vd) words.push_back(vadd(vd, 31));
  EXPECT_EQ(Rig().shape(2).run(words), 9 * 3 + alone(1, 0));
}

TEST(VectorThroughput, AFullWindowOrQueueHoldsTheNext) {
  const Cycle after_the_first = alone(16, 5) - 3 + alone(16, 5);
  EXPECT_EQ((Rig{{"vector.window", "1"}}).run({vfadd(1, 2), vfadd(3, 4)}), after_the_first);
  EXPECT_EQ((Rig{{"vector.queue", "1"}}).run({vfadd(1, 2), vfadd(3, 4)}), after_the_first);
}

TEST(VectorThroughput, TheFpuDrainsBeforeAShorterOperationAndAroundADivide) {
  EXPECT_EQ(Rig().run({vfmin(1, 2), vfadd(3, 4)}), alone(32, 5));
  EXPECT_EQ(Rig().run({vfadd(1, 2), vfmin(3, 4)}), alone(32 + 5, 1));
  EXPECT_EQ(Rig().run({vfdiv(1, 2)}), alone(16 * 21, 3));
  EXPECT_EQ(Rig().run({vfdiv(1, 2), vfadd(3, 4)}), alone(16 * 21 + 3 + 16, 5));
}

TEST(VectorChaining, AConsumerReadsEachRowTheCycleAfterItIsWritten) {
  EXPECT_EQ(Rig().run({vfadd(1, 2), vadd(3, 1)}), alone(16, 5) + 1 + 3);
  EXPECT_EQ(Rig().run({vle(1), vfadd(3, 1)}), load_alone(32) + 1 + 3 + 5);
}

TEST(VectorChaining, AConsumerThatStartsLateLosesACycleWhenItsProducerEnds) {
  EXPECT_EQ(Rig().run({vfadd(1, 2), vfadd(3, 1)}), alone(2 * 16 + 1, 5));
}

TEST(VectorChaining, ShortDependentInstructionsTakeAWholeTripEach) {
  EXPECT_EQ(Rig().shape(2).run({vfadd(1, 1), vfadd(1, 1), vfadd(1, 1)}), alone(1, 5) + 2 * 9);
}

TEST(VectorChaining, ALoadWaitsForTheLastReaderOfItsRegister) {
  EXPECT_EQ(Rig().run({vfadd(1, 2), vle(2)}), alone(16, 5) - 3 + load_alone(32));
  EXPECT_EQ(Rig().run({vfadd(1, 2), vle(3)}), 3 + load_alone(32));
}

TEST(VectorChaining, ASlideWaitsForItsWholeSource) {
  EXPECT_EQ(Rig().run({vadd(1, 2), vslidedown(3, 1, 2)}), alone(16, 0) - 3 + alone(16, 2));
}

TEST(VectorSlides, TakeAPassForEachBitOfTheOffset) {
  EXPECT_EQ(Rig().run({vslidedown(3, 1, 8)}), alone(16, 2));
  EXPECT_EQ(Rig().run({vslidedown(3, 1, 14)}), alone(3 * 16, 2));
  EXPECT_EQ(Rig().run({vslidedown(3, 1, 1)}), alone(2 * 16, 2));  // And one more across rows.
}

TEST(VectorMasks, AreWrittenWholeAndUsedByOneInstructionAtATime) {
  const Cycle compare = alone(16 + 2, 0);
  EXPECT_EQ(Rig().run({vmseq(0, 2)}), compare);
  EXPECT_EQ(Rig().run({vmseq(0, 2), masked(vfadd(3, 4))}), compare - 3 + alone(16, 5));
  EXPECT_EQ(Rig().shape(256, 8).run({vcpop(1)}), alone(256 / 16, 2));
}

TEST(VectorReductions, AnOrderedSumTakesEachElementInTurn) {
  EXPECT_EQ(Rig().run({vfredosum}), alone(32 * 9, 5));
  EXPECT_EQ((Rig{{"vector.lanes", "8"}}).run({vfredosum}), alone(32 * 9, 5));
  EXPECT_EQ(Rig().shape(32, 32).run({vfredosum}), alone(32 * 8, 4));
}

// Rows; halving the partial sums in the pipeline; log2(lanes) + 1 transfers; and within a word.
TEST(VectorReductions, AnUnorderedSumIsATree) {
  EXPECT_EQ(Rig().run({vfredusum}), alone(16 + 3 * 6 + 2 * 9, 5));
  EXPECT_EQ((Rig{{"vector.lanes", "8"}}).run({vfredusum}), alone(4 + 2 * 6 + 4 * 9, 5));
  EXPECT_EQ(Rig().shape(32, 32).run({vfredusum}), alone(8 + 3 * 5 + 2 * 8 + 5, 4));
}

TEST(VectorDispatch, TheCoreRunsAheadOfArithmeticButWaitsForAScalarResult) {
  Rig rig;
  const Cycle done = rig.run({vfredosum});
  EXPECT_EQ(rig.now, 1);
  rig.run({vmv_x_s(1)});
  EXPECT_EQ(rig.now, done - 2 + 1 + 3 + 1 + 1);  // Written; read; through; back; retired.
}

TEST(VectorDispatch, LoweringLmulDrainsTheUnit) {
  Rig rig;
  const Cycle first = rig.shape(64, 64, 2).run({vfadd(2, 4), vsetvli_e64_m1});
  EXPECT_EQ(rig.shape(32).run({vadd(8, 9)}), first - 2 + alone(16, 0));
}

TEST(VectorReshuffle, TakesTheWholeRegisterHoweverShortTheVector) {
  Rig rig;
  rig.now = rig.shape(2).run({vadd(1, 2)});
  const Cycle from = rig.now;
  EXPECT_EQ(rig.shape(4, 32).run({vadd(3, 1)}) - from, alone(16, 2) + 1 + 3);
  rig.run({vadd(3, 1)});
  EXPECT_EQ(rig.count("reshuffles"), 1);
}

TEST(VectorReshuffle, SparesADestinationThatIsOverwrittenAndAStoresData) {
  for (const auto& [vl, word, reshuffles] :
       {std::tuple{64, vadd(1, 5), 0}, {63, vadd(1, 5), 1}, {16, vse(1), 0}}) {
    Rig rig;
    rig.run({vadd(1, 2)});
    rig.shape(vl, 32).run({word});
    EXPECT_EQ(rig.count("reshuffles"), reshuffles);
  }
}

TEST(VectorMemory, ABurstMovesABeatACycle) {
  EXPECT_EQ(Rig().run({vle(1)}), load_alone(32));
  EXPECT_EQ(Rig().run({vle(1), vle(2), vle(3)}), load_alone(3 * 32));
  EXPECT_EQ((Rig{{"vector.lanes", "8"}}).run({vle(1)}), load_alone(8));
  EXPECT_EQ(Rig().run({vse(1)}), 8 + 32 + 2 + memory_latency + 2);
}

TEST(VectorMemory, AStoreOffTheBusAlignmentUsesNarrowBeats) {
  Rig rig{{"vector.lanes", "8"}};
  rig.hart.x[base_register] += 8;
  EXPECT_EQ(rig.run({vse(1)}), 8 + 32 + 2 + memory_latency + 2);
}

TEST(VectorMemory, ElementsGoAtThePaceOfTranslationOrOfTheQueue) {
  EXPECT_EQ((Rig{{"vector.bursts", "16"}}).run({vlse(1)}), 31 * 3 + load_alone(1));
  const Cycle round_trip = 2 + 2 + memory_latency + 1;  // Translate, port, memory, and the beat.
  EXPECT_EQ(Rig().run({vlse(1)}), 7 * round_trip + 3 * 3 + load_alone(1));
}

TEST(VectorMemory, ElementsOfOneLineShareAnAccessAndEachTakeAHitsTime) {
  for (const auto& [stride, lines] : {std::pair{0, 1}, {16, 32 * 16 / 64}}) {
    Rig near, far;
    near.hart.x[stride_register] = stride;
    EXPECT_EQ(near.run({vlse(1), vsse(2)}), far.run({vlse(1), vsse(2)}));
    EXPECT_EQ(near.memory.accesses, 2 * lines);
    EXPECT_EQ(far.memory.accesses, 2 * 32);
  }
}

TEST(VectorMemory, AStoreWaitsForTheLoadsInTheQueue) {
  EXPECT_EQ(Rig().run({vle(1), vse(2)}), first_beat + 32 + 2 + 32 + 2 + memory_latency + 2);
}

TEST(VectorMemory, ScalarLoadsWaitForStoresAndScalarStoresForBoth) {
  Rig rig;
  const Cycle loaded = rig.run({vle(1)}) - 2;
  EXPECT_EQ(rig.unit.scalar_access_from, (std::array<Cycle, 2>{loaded, 0}));
  const Cycle stored = rig.run({vse(1)}) - 2;
  EXPECT_EQ(rig.unit.scalar_access_from, (std::array{stored, stored}));
}

TEST(VectorMemory, AnAccessWaitsForAScalarStoreOnItsWay) {
  Rig rig{{"l1d.write", "through"}};
  rig.l1d.access(0x20000, true, 0);
  EXPECT_EQ(rig.run({vle(1)}), 3 + memory_latency - 6 + load_alone(32));
}

TEST(VectorMemory, AStoreInvalidatesItsLinesOrTheirSets) {
  for (const std::string scope : {"line", "set"}) {
    Rig rig{{"l1d.write", "through"}, {"vector.invalidation", scope}};
    for (const Address line : {0x10000, 0x20000, 0x10100}) rig.l1d.access(line, false, 0);
    rig.run({vse(1)});
    EXPECT_FALSE(rig.l1d.holds(0x10000));
    EXPECT_EQ(rig.l1d.holds(0x20000), scope == "line");
    EXPECT_TRUE(rig.l1d.holds(0x10100));
  }
}

TEST(VectorTranslations, AreOneForEachBurstOrElement) {
  const auto translations = [](std::uint32_t word, std::uint64_t vl, unsigned lmul, Bytes offset) {
    Rig rig;
    rig.hart.x[base_register] += offset;
    rig.shape(vl, 64, lmul).run({word});
    EXPECT_EQ(rig.mmu.hits, rig.count("translations"));
    return rig.mmu.hits;
  };
  EXPECT_EQ(translations(vle(8), 32, 1, 4096 - 256), 1);
  EXPECT_EQ(translations(vle(8), 32, 1, 4096 - 248), 2);
  EXPECT_EQ(translations(vle(8), 256, 8, 0), 1);
  EXPECT_EQ(translations(vle(8), 256, 8, 4), 2);  // 257 beats.
  EXPECT_EQ(translations(vle(8), 0, 1, 0), 0);
  EXPECT_EQ(translations(vlse(8), 20, 1, 0), 20);
  EXPECT_EQ(translations(vlse(8), 1, 1, 4092), 2);
  EXPECT_EQ(translations(vluxei(8, 16), 20, 1, 0), 20);
  EXPECT_EQ(translations(vlseg(8, 3), 20, 1, 0), 60);
  EXPECT_EQ(translations(masked(vlse(8)), 20, 1, 0), 0);  // v0 is all zeros.
}

TEST(VectorMemory, RepliesThatComeLaterGiveTheSameTimes) {
  std::vector<std::uint32_t> words;
  for (int round = 0; round < 4; ++round) {
    words.insert(words.end(), {vle(1), vle(2), vfadd(3, 1), vadd(4, 2), vlse(5), vfadd(6, 5),
                               vse(3), vse(4), vluxei(7, 0), vmv_x_s(7)});
  }
  Rig late;
  late.memory.replies_late = true;
  EXPECT_EQ(late.run(words), Rig().run(words));
}

}  // namespace
}  // namespace farside
