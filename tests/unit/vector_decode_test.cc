// The vector decoder and the address generator, against what Spike does with random words.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <set>

#include "components/vector/address_generator.h"
#include "isa/hart.h"

namespace farside {
namespace {

constexpr unsigned register_bits = 128, register_bytes = register_bits / 8;
using File = std::array<std::array<std::uint64_t, register_bits / 64>, 32>;

struct Recorder final : isa::Hart::Memory {
  bool load(Address address, std::size_t size, std::byte* into) override {
    for (std::size_t at = 0; at < size; ++at) into[at] = static_cast<std::byte>(address + at);
    return store(address, size, into);
  }
  bool store(Address address, std::size_t size, const std::byte* from) override {
    for (std::size_t at = 0; at < size; ++at) {
      touched.insert(address + at);
      digest = 31 * digest + std::to_integer<unsigned>(from[at]);
    }
    return true;
  }
  std::set<Address> touched;
  std::uint64_t digest = 0;
};

struct Outcome {
  bool legal = true;
  File file{};
  Recorder memory;
  std::uint64_t x = 0, f = 0;
};

class VectorDecode : public testing::Test {
 protected:
  void prepare(const File& file) {
    std::memcpy(hart.vector_registers(), &file, sizeof file);
    for (unsigned index = 1; index < 32; ++index) {
      hart.x[index] = 4 * page_size - Bytes{3} * index;
      hart.set_f(index, 0);
    }
    hart.set_vector_control(control);
  }

  Outcome execute(std::uint32_t word, const File& file) {
    Outcome outcome;
    hart.attach(outcome.memory);
    prepare(file);
    try {
      hart.semantics(word)(hart.processor(), word, 0);
    } catch (...) {
      outcome.legal = false;
    }
    std::memcpy(&outcome.file, hart.vector_registers(), sizeof file);
    outcome.x = hart.x[word >> 7 & 31];
    outcome.f = hart.f(word >> 7 & 31);
    return outcome;
  }

  // Fresh values in every register but the `kept`. Wide indices stay within the address space.
  File scramble(File file, std::uint32_t kept) {
    for (unsigned number = 0; number < 32; ++number) {
      if ((kept >> number & 1) == 0) file[number] = {random() >> 16, random() >> 16};
    }
    return file;
  }

  // Returns whether the word was legal.
  bool check(std::uint32_t word) {
    SCOPED_TRACE(testing::Message() << std::hex << "word " << word << ", vtype " << control.vtype);
    const File before = scramble({}, 0);
    prepare(before);
    const auto decoded = isa::decode_vector(word, hart.vector_shape(), register_bits);
    std::set<Address> requested;
    if (decoded.is_memory()) {
      AddressGenerator addresses(decoded,
                                 {hart.x[word >> 15 & 31], hart.x[word >> 20 & 31],
                                  hart.vector_registers(), register_bytes},
                                 8);
      for (; !addresses.done(); addresses.pass(addresses.next())) {
        const AddressGenerator::Request request = addresses.next();
        for (Bytes at = 0; request.active && at < request.size; ++at) {
          requested.insert(request.address + at);
        }
      }
    }
    const Outcome outcome = execute(word, before);
    if (!outcome.legal) return false;

    if (decoded.masked && decoded.addressing == isa::VectorInstruction::Addressing::unit_stride) {
      EXPECT_TRUE(std::ranges::includes(requested, outcome.memory.touched));
      for (const Address byte : requested) {
        EXPECT_TRUE(std::ranges::any_of(outcome.memory.touched, [&](Address other) {
          return page_of(other) == page_of(byte);
        }));
      }
    } else {
      EXPECT_EQ(requested, outcome.memory.touched);
    }
    const std::uint32_t writes = decoded.destination.registers();
    const std::uint32_t reads =
        decoded.sources[0].registers() | decoded.sources[1].registers() | (decoded.masked ? 1 : 0);
    const Outcome again = execute(word, scramble(before, reads | writes));
    for (unsigned number = 0; number < 32; ++number) {
      const File& same_as = (writes >> number & 1) != 0 ? again.file : before;
      EXPECT_EQ(outcome.file[number], same_as[number]) << "v" << number;
    }
    EXPECT_EQ(std::tie(outcome.x, outcome.f, outcome.memory.digest),
              std::tie(again.x, again.f, again.memory.digest));
    return true;
  }

  // Returns how many of the words were legal.
  int check_random_words(std::uint32_t opcode, std::uint32_t cleared, int words) {
    int legal = 0;
    for (; words > 0 && !HasFailure(); --words) {
      const auto word = static_cast<std::uint32_t>(random() & ~0x7fU & ~cleared) | opcode;
      const unsigned family = word >> 12 & 7;
      if (opcode == 0x57 ? family == 7 : family != 0 && family < 5) continue;
      constexpr std::array lmuls{0, 0, 0, 1, 2, 3, 7};
      control = {opcode == 0x57 ? 0 : random() % 8 / 6, random() % 40,
                 random() % 4 << 3 | lmuls[random() % lmuls.size()], 0};
      legal += check(word) ? 1 : 0;
    }
    return legal;
  }

  isa::Hart hart{register_bits};
  isa::Hart::VectorControl control{};
  std::mt19937_64 random{1};  // NOLINT(bugprone-random-generator-seed)
};

constexpr std::uint32_t odd_registers = 1U << 7 | 1U << 20;

TEST_F(VectorDecode, NamesEveryRegisterThatArithmeticReadsAndWrites) {
  EXPECT_GT(check_random_words(0x57, odd_registers, 20000), 3000);
}

TEST_F(VectorDecode, RequestsTheBytesThatAccessesTouch) {
  constexpr std::uint32_t wide_elements = 1U << 28, many_fields = 1U << 31;
  for (const std::uint32_t opcode : {0x07, 0x27}) {
    EXPECT_GT(check_random_words(opcode, wide_elements | many_fields | odd_registers, 2000), 200);
    // Unit strides, with whole registers among them.
    EXPECT_GT(check_random_words(opcode, 7U << 26 | 0x17U << 20 | 3U << 7, 2000), 100);
  }
}

}  // namespace
}  // namespace farside
