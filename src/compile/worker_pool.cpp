#include "src/compile/worker_pool.hpp"

#include <fstream>
#include <limits>

#include <sched.h>

#include "support/text.hpp"

namespace olc {
namespace {

using Status = protocol::Outcome::Status;
constexpr auto kUnlimited = std::numeric_limits<std::uint64_t>::max();

std::vector<std::string> WordsIn(const fs::path& path) {
    std::ifstream file(path.string());
    return {std::istream_iterator<std::string>(file), {}};
}

std::uint64_t NumberAt(const std::vector<std::string>& words, std::size_t index) {
    return index < words.size() ? ParseNumber<std::uint64_t>(words[index]).value_or(kUnlimited) : kUnlimited;
}

/// What apps commonly vary from one program to the next.
bool IsHarmlessInCall(std::string_view argument) {
    Consume(argument, "-");
    Consume(argument, "-");
    return StartsWithAny(argument, {"arch", "gpu-architecture", "offload-arch", "std", "ftz", "fmad", "prec-",
                                    "use_fast_math", "rdc", "dlto", "device-", "relocatable-", "include-path",
                                    "define-macro", "pre-include", "generate-line-info"});
}

}  // namespace

unsigned DefaultJobCount() {
    constexpr std::uint64_t kBytesPerWorker = std::uint64_t{512} << 20;
    std::array<cpu_set_t, 8> affinity{};
    ::sched_getaffinity(0, sizeof(affinity), affinity.data());
    std::uint64_t count = CPU_COUNT_S(sizeof(affinity), affinity.data());

    const auto memory = WordsIn("/proc/meminfo");
    const auto available_kib = NumberAt(memory, std::ranges::find(memory, "MemAvailable:") - memory.begin() + 1);
    count = std::min(count, available_kib / (kBytesPerWorker >> 10));

    // Slurm and containers limit a job through its control group or one above it.
    for (const auto& line : WordsIn("/proc/self/cgroup")) {
        if (!line.starts_with("0::/")) continue;
        for (fs::path group = line.substr(3); !group.empty(); group = group.parent_path()) {
            const auto directory = "/sys/fs/cgroup" / group;
            count = std::min(count, NumberAt(WordsIn(directory / "memory.max"), 0) / kBytesPerWorker);
            const auto quota = WordsIn(directory / "cpu.max");
            if (NumberAt(quota, 0) != kUnlimited)
                count = std::min(count, (NumberAt(quota, 0) - 1) / NumberAt(quota, 1) + 1);
        }
    }
    return std::max<unsigned>(count, 1);
}

std::string StickyOptionsOf(const protocol::Command& command) {
    std::string sticky;
    for (const auto& argument : command.arguments) {
        if (argument.starts_with("-cuid=")) break;  // what follows only names the source
        const bool is_harmless =
            IsOneOf(argument, {"-ffast-math", "--use_fast_math", "-g", "-lineinfo", "-w", "-nostdinc",
                               "-default-device", "--ptxas-options=-v"}) ||
            StartsWithAny(argument, {"-D", "-U", "-I", "-i", "-O", "-W", "-std=", "--builtin-", "-fdebug-"}) ||
            (command.IsVerbatim() && IsHarmlessInCall(argument));
        if (!is_harmless || argument.starts_with("-Wl,")) sticky += argument + ' ';
    }
    return sticky;
}

bool WorkerPool::Worker::Fits(const protocol::Job& job, const std::string& options) const {
    const auto& loaded = libraries[static_cast<int>(job.command.vendor)];
    return (sticky_options.empty() || sticky_options == options) && environment == job.environment &&
           (loaded.empty() || loaded == job.libraries);
}

WorkerPool::Worker WorkerPool::Take(const protocol::Job& job, const std::string& sticky_options) {
    Worker worker;
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
        const auto fitting = std::find_if(idle_.rbegin(), idle_.rend(),
                                          [&](const Worker& idle) { return idle.Fits(job, sticky_options); });
        const auto taken = fitting == idle_.rend() ? idle_.begin() : std::prev(fitting.base());
        worker = std::move(*taken);
        idle_.erase(taken);
    }
    if (!worker.process || !worker.process->IsAlive() || !worker.Fits(job, sticky_options)) {
        worker = {};  // first, since there may be room for one only
        worker = {std::make_unique<WorkerProcess>(settings_, job.environment), job.environment};
        ++started_;
    }
    worker.libraries[static_cast<int>(job.command.vendor)] = job.libraries;
    worker.sticky_options = sticky_options;
    return worker;
}

class WorkerPool::Turn {
public:
    explicit Turn(WorkerPool& pool) : pool_(pool) {
        const std::scoped_lock lock(pool_.mutex_);
        ++pool_.at_work_;
        ended_before_ = pool_.jobs_ended_;
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() {
        const std::scoped_lock lock(pool_.mutex_);
        if (!is_at_work_) return;
        --pool_.at_work_;
        ++pool_.jobs_ended_;
        pool_.job_ended_.notify_all();
    }

    /// Gives the turn up, and returns when another job has ended. False at once if none can.
    bool WaitForAnother(const std::function<void()>& while_waiting) {
        std::unique_lock lock(pool_.mutex_);
        const auto one_has_ended = [this] { return pool_.jobs_ended_ != ended_before_; };
        if (!one_has_ended() && pool_.at_work_ == 1) return false;
        --pool_.at_work_;
        is_at_work_ = false;
        while (!pool_.job_ended_.wait_for(lock, std::chrono::milliseconds(100), one_has_ended)) {
            lock.unlock();
            while_waiting();
            lock.lock();
        }
        return true;
    }

private:
    WorkerPool& pool_;
    std::uint64_t ended_before_ = 0;
    bool is_at_work_ = true;
};

protocol::Outcome WorkerPool::Run(protocol::Job& job, const std::string& sticky_options, const std::string* pch,
                                  const WorkerProcess::Callbacks& callbacks) {
    for (;;) {
        Turn turn(*this);
        Worker worker;
        protocol::Outcome outcome{Status::NoWorker};
        try {
            worker = Take(job, sticky_options);
        } catch (const SystemError& error) {
            outcome.log = error.what();
        }
        const bool is_old = worker.jobs_run > 0;
        if (worker.process) outcome = RunOn(std::move(worker), job, pch, callbacks);
        if (outcome.status != Status::NoWorker) return outcome;
        if (!is_old && !turn.WaitForAnother(callbacks.while_waiting)) return outcome;
    }
}

protocol::Outcome WorkerPool::RunOn(Worker worker, protocol::Job& job, const std::string* pch,
                                    const WorkerProcess::Callbacks& callbacks) {
    // The compilers leak a little with each program.
    constexpr unsigned kJobsPerWorker = 1000;
    auto outcome = worker.process->Run(job, settings_.time_limit, callbacks);
    if (outcome.status == Status::NeedsPch && pch) {
        job.pch.bytes = *pch;
        outcome = worker.process->Run(job, settings_.time_limit, callbacks);
        job.pch.bytes.clear();
    }
    const bool is_lost =
        outcome.status == Status::Crashed || outcome.status == Status::TimedOut || outcome.status == Status::NoWorker;
    if (!is_lost && ++worker.jobs_run < kJobsPerWorker) {
        const std::scoped_lock lock(mutex_);
        idle_.push_back(std::move(worker));
    }
    return outcome;
}

void WorkerPool::ShrinkTo(std::size_t count) {
    std::vector<Worker> surplus;
    if (const std::scoped_lock lock(mutex_); idle_.size() > count) {
        const auto kept = idle_.end() - static_cast<std::ptrdiff_t>(count);
        surplus.assign(std::make_move_iterator(idle_.begin()), std::make_move_iterator(kept));
        idle_.erase(idle_.begin(), kept);
    }
    for (Worker& worker : surplus) worker.process->Dismiss();
}

}  // namespace olc
