#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <thread>

namespace olc {

/// Runs tasks on threads that start on demand and exit when idle. Thread-safe. What a task throws is dropped, so it
/// must report its own failures.
class TaskQueue {
public:
    using Clock = std::chrono::steady_clock;
    using Task = std::function<void()>;
    struct Policy {
        std::function<unsigned()> max_threads;  ///< asked when the first task comes
        Clock::duration idle_time;
        Task on_drained{};
        std::function<void(std::size_t threads_left)> on_thread_exit{};
    };

    /// A time at which a task is due before all that were posted normally.
    static constexpr Clock::time_point kFirst{};

    explicit TaskQueue(Policy policy) : policy_(std::move(policy)) {}
    TaskQueue(const TaskQueue&) = delete;
    TaskQueue& operator=(const TaskQueue&) = delete;
    /// Finishes all tasks, those that they post too.
    ~TaskQueue();

    /// Tasks run in the order of their times, and none before its time.
    void Post(Task task, Clock::time_point due = Clock::now());
    /// Whether one more task would start at once.
    bool HasRoom();

private:
    void Work(std::list<std::thread>::iterator self);

    const Policy policy_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::multimap<Clock::time_point, Task> tasks_;
    std::list<std::thread> threads_, exited_;
    std::size_t max_threads_ = 0, running_ = 0;
    bool closing_ = false;
};

}  // namespace olc
