#include "support/task_queue.hpp"

#include <utility>

namespace olc {

TaskQueue::~TaskQueue() {
    std::unique_lock lock(mutex_);
    closing_ = true;
    changed_.notify_all();
    changed_.wait(lock, [this] { return threads_.empty(); });
    lock.unlock();
    for (auto& thread : exited_) thread.join();
}

void TaskQueue::Post(Task task, Clock::time_point due) {
    const std::scoped_lock lock(mutex_);
    for (auto& thread : exited_) thread.join();
    exited_.clear();
    if (max_threads_ == 0) max_threads_ = policy_.max_threads();
    if (threads_.size() < max_threads_ && threads_.size() <= running_ + tasks_.size()) {
        const auto self = threads_.emplace(threads_.end());
        try {
            *self = std::thread(&TaskQueue::Work, this, self);
        } catch (...) {
            threads_.erase(self);
            if (threads_.empty()) throw;  // else those there are will get to it
        }
    }
    tasks_.emplace(due, std::move(task));
    changed_.notify_one();
}

bool TaskQueue::HasRoom() {
    const std::scoped_lock lock(mutex_);
    return running_ + tasks_.size() < max_threads_;
}

void TaskQueue::Work(std::list<std::thread>::iterator self) {
    std::unique_lock lock(mutex_);
    const auto unlocked = [&](const auto& work) {
        lock.unlock();
        try {
            work();
        } catch (...) {
            // It would end the app.
        }
        lock.lock();
    };
    for (auto idle_until = Clock::now() + policy_.idle_time;;) {
        if (tasks_.empty() && (closing_ || Clock::now() >= idle_until)) {
            // It counts as running meanwhile, so that a new task does not wait for it, and then looks again.
            ++running_;
            const auto others = threads_.size() - 1;
            if (policy_.on_thread_exit) unlocked([&] { policy_.on_thread_exit(closing_ ? 0 : others); });
            --running_;
            if (tasks_.empty() && threads_.size() - 1 >= others) break;
        } else if (const auto due = tasks_.empty() ? idle_until : tasks_.begin()->first; due > Clock::now()) {
            changed_.wait_until(lock, due);
        } else if (!tasks_.empty()) {
            Task task = std::move(tasks_.extract(tasks_.begin()).mapped());
            ++running_;
            unlocked([&] { std::exchange(task, nullptr)(); });
            if (--running_ == 0 && tasks_.empty() && policy_.on_drained) unlocked(policy_.on_drained);
            idle_until = Clock::now() + policy_.idle_time;
        }
    }
    exited_.splice(exited_.end(), threads_, self);
    changed_.notify_all();
}

}  // namespace olc
