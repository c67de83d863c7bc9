// Delivers the mail that a crowd's agents have sent each other, in rounds: what one round sends is the next.
#pragma once

#include <cstddef>
#include <string_view>

#include <stance/detail/crowd/pass.hpp>

namespace stance::detail {

/// Mail may pass along the whole crowd, but not go round it for ever, nor multiply without bound.
class Delivery {
public:
    explicit Delivery(CrowdPass& pass) noexcept
        : pass_{pass}, size_{pass.store.size()}, limit_{pass.mail.size() + most_waiting + waiting_per_agent * size_} {
        pass.call.dt = 0;
    }

    /// Delivers what is in `mail` now. @return false, once reported, if the replies have grown too many.
    bool deliver(Mail& mail) {
        for (std::size_t left = mail.size(); left != 0; --left) {
            const Message& message = *mail.front();
            if (pass_.mail.size() > limit_)
                return give_up(message, concat({"more than ", Number{limit_}, " messages waiting"}), "");
            delivered_ += message.agent == everyone ? size_ : 1;
            pass_.serve(message.agent, message.request);
            mail.pop();
        }
        return true;
    }

    /// Delivers the pass's own mail until there is none.
    STANCE_NOINLINE void finish() {
        const std::size_t max_steps = pass_.store.chart()->max_steps;
        for (std::size_t round = 1; !pass_.mail.empty() && deliver(pass_.mail); ++round) {
            if (pass_.mail.empty() || round < max_steps || delivered_ <= messages_per_agent * size_ + max_steps)
                continue;
            give_up(*pass_.mail.front(), concat({Number{round}, " rounds gone by"}),
                    " If the exchange does end, raise max_steps().");
        }
    }

private:
    static constexpr std::size_t waiting_per_agent = 4;
    static constexpr std::size_t messages_per_agent = 64;

    STANCE_COLD bool give_up(const Message& next, std::string_view sign, const char* other_remedy) {
        Subject subject;
        if (next.agent != everyone) subject.agent = next.agent;
        pass_.mail.release();
        report(pass_.store.chart(), make_error({"a crowd's agents were still sending to each other, with ", sign,
                                                " in one call. Have them answer on a later update.", other_remedy},
                                               subject));
        return false;
    }

    CrowdPass& pass_;
    std::size_t size_;
    std::size_t limit_;
    std::size_t delivered_ = 0;
};

}  // namespace stance::detail
