// Delivers the mail that a crowd's agents have sent each other, in rounds: what one round sends is the next.
#pragma once

#include <cstddef>
#include <string_view>

#include <stance/detail/crowd/pass.hpp>

namespace stance::detail {

/// Mail may pass along the whole crowd, but not go round it for ever, nor multiply without bound.
class Delivery {
public:
    /// `elsewhere` is how many messages wait in the mail of a threaded update's tasks.
    explicit Delivery(CrowdPass& pass, std::size_t elsewhere = 0) noexcept
        : pass_{pass},
          size_{pass.store.size()},
          elsewhere_{elsewhere},
          limit_{pass.mail.size() + elsewhere + most_waiting + waiting_per_agent * size_} {
        pass.call.dt = 0;
    }

    /// Delivers what is in `mail` now. @return false, once reported, if the replies have grown too many.
    bool deliver(Mail& mail) {
        for (std::size_t left = mail.size(); left != 0; --left) {
            const Message& message = *mail.front();
            if (pass_.mail.size() + elsewhere_ > limit_)
                return give_up(message, concat({"more than ", Number{limit_}, " messages waiting"}), "");
            if (&mail != &pass_.mail) --elsewhere_;
            delivered_ += message.agent == everyone ? size_ : 1;
            pass_.serve(message.agent, message.request);
            mail.pop();
        }
        return true;
    }

    /// Delivers the pass's own mail until there is none, counting the rounds from `round`.
    STANCE_NOINLINE void finish(std::size_t round = 1) {
        const std::size_t max_steps = pass_.store.chart()->max_steps;
        for (; !pass_.mail.empty(); ++round) {
            if (round <= max_steps || delivered_ <= messages_per_agent * size_ + max_steps) {
                deliver(pass_.mail);
                continue;
            }
            give_up(*pass_.mail.front(), concat({Number{round - 1}, " rounds gone by"}),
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
    std::size_t elsewhere_;
    std::size_t limit_;
    std::size_t delivered_ = 0;
};

}  // namespace stance::detail
