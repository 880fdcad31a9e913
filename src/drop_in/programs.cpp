#include "src/drop_in/programs.hpp"

#include <atomic>
#include <map>
#include <mutex>

#include "src/drop_in/app_compile.hpp"
#include "src/drop_in/lasting.hpp"

namespace olc::drop_in {
namespace {

int CountIn(Word word) { return static_cast<int>(reinterpret_cast<std::intptr_t>(word)); }
const char* TextIn(Word word) { return static_cast<const char*>(word); }

/// Empty if the array or one of its texts is missing, which is the vendor's to report.
std::optional<std::vector<std::string>> TextsIn(Word array, int count) {
    auto* const* texts = static_cast<const char* const*>(array);
    if (count < 0 || (count > 0 && (!texts || std::count(texts, texts + count, nullptr) > 0))) return std::nullopt;
    return std::vector<std::string>(texts, texts + count);
}

/// Thread-safe.
class Program {
public:
    explicit Program(broker::Call call) : call_(std::move(call)) {}

    int Handle(const Binding& binding, const Arguments& words) {
        const std::scoped_lock lock(mutex_);
        try {
            if (const auto status = is_vendors_ ? std::nullopt
                                    : answers_  ? Answer(*binding.function, words)
                                                : Build(binding, words))
                return *status;
        } catch (const std::exception&) {
            is_vendors_ = !answers_;
        }
        if (answers_ && !is_vendors_) HandOver(words[0]);
        return binding.Forward(words);
    }

private:
    /// A call before the compile, or the compile. Empty leaves it to the vendor.
    std::optional<int> Build(const Binding& binding, const Arguments& words) {
        const Role role = binding.function->role;
        if (role == Role::AddName && words[1]) {
            call_.expressions.emplace_back(TextIn(words[1]));
            const int status = binding.Forward(words);
            is_vendors_ = status != 0;
            return status;
        }
        is_vendors_ = role == Role::Compile || role == Role::Other;
        auto options = role == Role::Compile ? TextsIn(words[2], CountIn(words[1])) : std::nullopt;
        if (!options) return std::nullopt;
        options_ = call_.options = std::move(*options);
        for (const auto& option : options_) option_pointers_.push_back(option.c_str());
        compile_ = binding;
        answers_ = CompileThroughBroker(binding, std::move(call_));
        is_vendors_ = !answers_;
        return answers_ ? std::optional(answers_->status) : std::nullopt;
    }

    /// A call after the broker's compile. Empty if its answers do not cover it.
    std::optional<int> Answer(const Function& function, const Arguments& words) const {
        if (!words[1]) return std::nullopt;
        if (function.role == Role::LoweredName) {
            const auto symbol = std::ranges::find(answers_->symbols, TextIn(words[1]), &Answers::Symbol::expression);
            if (symbol == answers_->symbols.end() || symbol->status != 0 || !words[2]) return std::nullopt;
            *static_cast<const char**>(words[2]) = symbol->name.c_str();
            return 0;
        }
        const auto output = std::ranges::find(answers_->outputs, function.output, &Answers::Output::name);
        if (output == answers_->outputs.end()) return std::nullopt;
        if (function.role == Role::OutputSize) {
            if (output->size_status == 0) *static_cast<std::size_t*>(words[1]) = output->bytes.size();
            return output->size_status;
        }
        if (output->status == 0) std::ranges::copy(output->bytes, static_cast<char*>(words[1]));
        return output->status;
    }

    /// The answers stay, since the app may hold a lowered name.
    void HandOver(Word handle) {
        using Compile = int (*)(Word, int, const char* const*);
        reinterpret_cast<Compile>(reinterpret_cast<void*>(compile_.vendors))(handle, static_cast<int>(options_.size()),
                                                                             option_pointers_.data());
        is_vendors_ = true;
    }

    std::mutex mutex_;
    broker::Call call_;
    Binding compile_;
    std::vector<std::string> options_;
    std::vector<const char*> option_pointers_;
    std::optional<Answers> answers_;
    bool is_vendors_ = false;
};

/// By the vendor's handle. Thread-safe.
class Programs {
public:
    void Add(Word handle, std::shared_ptr<Program> program) {
        const std::scoped_lock lock(mutex);
        by_handle_[handle] = std::move(program);
    }
    void Remove(Word handle) {
        const std::scoped_lock lock(mutex);
        by_handle_.erase(handle);
    }
    std::shared_ptr<Program> Find(Word handle) {
        const std::scoped_lock lock(mutex);
        const auto found = by_handle_.find(handle);
        return found == by_handle_.end() ? nullptr : found->second;
    }

    std::mutex mutex;

private:
    std::map<Word, std::shared_ptr<Program>> by_handle_;
};

std::atomic<bool> is_stopped = false;

void NoteCreated(const Arguments& words) {
    Word handle = *static_cast<Word*>(words[0]);
    Lasting<Programs>().Remove(handle);
    const auto texts = TextsIn(words[4], CountIn(words[3])), names = TextsIn(words[5], CountIn(words[3]));
    if (is_stopped || !words[1] || !texts || !names) return;
    broker::Call call{.name = words[2] ? TextIn(words[2]) : "", .source = TextIn(words[1])};
    for (std::size_t index = 0; index < texts->size(); ++index)
        call.headers.push_back({(*names)[index], (*texts)[index]});
    Lasting<Programs>().Add(handle, std::make_shared<Program>(std::move(call)));
}

int Dispatch(const Binding& binding, const Arguments& words) {
    const Role role = binding.function->role;
    if (!words[0]) return binding.Forward(words);
    if (role == Role::Create) {
        const int status = binding.Forward(words);
        try {
            if (status == 0) NoteCreated(words);
        } catch (const std::exception&) {
            // A program that is not noted is the vendor's alone.
        }
        return status;
    }
    if (role == Role::Destroy) Lasting<Programs>().Remove(*static_cast<Word*>(words[0]));
    const auto program = role == Role::Destroy ? nullptr : Lasting<Programs>().Find(words[0]);
    return program ? program->Handle(binding, words) : binding.Forward(words);
}

}  // namespace

int Handle(const Binding& binding, const Arguments& words) noexcept {
    // One of the vendor's libraries may pass the call on to another.
    thread_local bool is_inside = false;
    if (is_inside) return binding.Forward(words);
    is_inside = true;
    const int status = Dispatch(binding, words);
    is_inside = false;
    return status;
}

void StopAnswering() noexcept { is_stopped = true; }

}  // namespace olc::drop_in
