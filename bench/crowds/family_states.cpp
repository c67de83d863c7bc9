// The family with fewer states, and with more. These take the longest to compile, so they have a file of their own.
#include "crowds/family.hpp"

namespace workload {
namespace {

const FamilyMember<Shape{.leaves = 5}> states_5{"family_states_5"};
const FamilyMember<Shape{.leaves = 50}> states_50{"family_states_50"};
const FamilyMember<Shape{.leaves = 200}> states_200{"family_states_200"};

}  // namespace
}  // namespace workload
