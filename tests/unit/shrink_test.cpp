#include "harness/generate/shrink.hpp"

#include <gmock/gmock.h>

#include "harness/generate/script.hpp"

namespace {

using namespace foulplay;

TEST(Shrinking, CutsTheCheckBetweenOneSeatsStepsButNotBetweenTwoSeats) {
  const auto cuts_the_check = [](int second_seat) {
    const Step first = send(Call{"join"});
    const Step second = send(Call{"offer"}, second_seat);
    const Scenario unchecked{.steps = {first, second, check()}};
    return std::ranges::count(finer_cuts({.steps = {first, check(), second, check()}}), unchecked) > 0;
  };
  EXPECT_TRUE(cuts_the_check(0));
  EXPECT_FALSE(cuts_the_check(1));
}

}  // namespace
