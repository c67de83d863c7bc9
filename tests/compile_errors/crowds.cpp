// Each line that ends in "// says: TEXT" must fail with one message, which starts "stance: TEXT".
#include <deque>
#include <list>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <stance/crowd.hpp>

struct Scare {};

// A compiler reports each type of container once, so no two calls have the same.
void scattered(stance::Crowd<int>& crowd, std::list<int>& list, std::deque<int>& deque, std::vector<int*>& pointers,
               const std::vector<int>& fixed, std::set<int>& set) {
    crowd.add(list);                   // says: a crowd's contexts must lie side by side
    crowd.update(deque, 0.25);         // says: a crowd's contexts must lie side by side
    crowd.send(pointers, 0, Scare{});  // says: a crowd's contexts must lie side by side
    crowd.broadcast(fixed, Scare{});   // says: a crowd's contexts must lie side by side
    crowd.remove(set, 0);              // says: a crowd's contexts must lie side by side
}

// What gives those errors must not get in the way of these.
void sound(stance::Crowd<std::string>& crowd, std::string& context, std::vector<std::string>& contexts) {
    crowd.add(context);
    crowd.add(contexts);
    crowd.update({contexts.data(), contexts.size()}, 0.25);
    crowd.update({contexts.data(), 1}, 0.25);
    crowd.update({contexts.begin(), contexts.end()}, 0.25);
    crowd.update(std::span{contexts}.first<1>(), 0.25);
    crowd.update({}, 0.25);
}
