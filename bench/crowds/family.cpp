// The family's middle: 16 flat states, agents of 32 bytes and 5% churn. Then its size, depth and churn varied in turn.
#include "crowds/family.hpp"

namespace workload {
namespace {

const FamilyMember<Shape{}> middle{"family", {1'000, 100'000, 1'000'000}};
const FamilyMember<Shape{.bytes = 128}> bytes_128{"family_bytes_128"};
const FamilyMember<Shape{.bytes = 512}> bytes_512{"family_bytes_512"};
const FamilyMember<Shape{.depth = 2}> depth_2{"family_depth_2"};
const FamilyMember<Shape{.depth = 4}> depth_4{"family_depth_4"};
const FamilyMember<Shape{.frames = 100}> churn_1{"family_churn_1"};
const FamilyMember<Shape{.frames = 5}> churn_20{"family_churn_20"};
const FamilyMember<Shape{.frames = 2}> churn_50{"family_churn_50"};

}  // namespace
}  // namespace workload
