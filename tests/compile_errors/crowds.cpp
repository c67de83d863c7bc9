// Each line that ends in "// says: TEXT" must fail with one message, which starts "stance: TEXT".
#include <deque>
#include <list>
#include <string>
#include <vector>

#include <stance/crowd.hpp>

struct Scare {};

// A compiler reports each type of container once, so no two calls have the same.
void scattered(stance::Crowd<int>& crowd, std::list<int>& list, std::deque<int>& deque, std::vector<int*>& pointers,
               const std::vector<int>& fixed) {
    crowd.add(list);                   // says: a crowd's contexts must lie side by side
    crowd.update(deque, 0.25);         // says: a crowd's contexts must lie side by side
    crowd.send(pointers, 0, Scare{});  // says: a crowd's contexts must lie side by side
    crowd.broadcast(fixed, Scare{});   // says: a crowd's contexts must lie side by side
}

// The overloads that give those errors must not get in the way of these.
auto sound(stance::Crowd<std::string>& crowd, std::string& context, std::vector<std::string>& contexts) {
    crowd.add(context);
    crowd.add(contexts);
    crowd.update({contexts.data(), contexts.size()}, 0.25);
    return &stance::Crowd<std::string>::remove;
}
