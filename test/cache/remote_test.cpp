#include <csignal>
#include <deque>

#include "cache/remote_store.hpp"
#include "support/text.hpp"
#include "test/cache/sample_entries.hpp"
#include "test/support/redis_server.hpp"
#include "test/support/workbench.hpp"

namespace olc::test {
namespace {

using namespace cache;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class RemoteTest : public Workbench {
protected:
    void SetUp() override {
        Workbench::SetUp();
        if (!IsInstalled("redis-server")) GTEST_SKIP() << "redis-server is not installed";
        options_.disable_pch = true;
    }
    /// As on a node whose own cache is empty.
    Origin OnFreshNode(int number) {
        options_.cache_dir = directory_ / ("node" + std::to_string(++nodes_));
        return CompileOnce(Numbered(number)).GetOrigin();
    }
    RemoteStore Store(const std::string& url, const std::string& secret = "") {
        return {{RedisAddress::Parse(url), secret, false, std::chrono::milliseconds(200)}, log_};
    }
    static bool Holds(RemoteStore& store, unsigned number) {
        const auto entry = store.Get(std::vector{SampleKey(number)})[0];
        return entry && entry->Payload() == SamplePayload(number);
    }

    int nodes_ = 0;
    Logger log_{LogLevel::Warning, options_.log_sink};
};

TEST_F(RemoteTest, AHitIsCopiedToTheLocalCache) {
    const RedisServer server;
    options_.remote_cache = server.Url() + "/2";
    EXPECT_EQ(OnFreshNode(1), Origin::Compiled);
    EXPECT_EQ(OnFreshNode(1), Origin::RemoteCache);
    EXPECT_EQ(CompileOnce(Numbered(1)).GetOrigin(), Origin::LocalCache);
    EXPECT_EQ(server.Ask({"-n", "2", "DBSIZE"}), "1");
}

TEST_F(RemoteTest, EightNodesCompileTheCorpusOnce) {
    const RedisServer server;
    std::vector<std::unique_ptr<Process>> nodes(8);
    for (auto& node : nodes) {
        node = std::make_unique<Process>(
            Tool("compile",
                 {"--manifest", SourcePath("bench/corpus/corpus.toml"), "--arch", compiler_.target, "-j1", "--json",
                  "--cache-dir", directory_ / std::to_string(++nodes_)},
                 {"OLC_REMOTE_CACHE=" + server.Url()}));
    }
    int compiled = 0;
    for (auto& node : nodes) {
        const auto run = node->Wait();
        compiled += Count(run, "compiled");
        EXPECT_EQ(Count(run, "compiled") + Count(run, "cached"), 48) << run.err;
    }
    EXPECT_EQ(compiled, 48);
}

TEST_F(RemoteTest, ABatchIsPipelined) {
    const RedisServer server;
    auto store = Store(server.Url());
    std::vector<Key> keys(300);
    for (unsigned number = 0; number < keys.size(); ++number) keys[number] = SampleKey(number);
    server.Ask({"CONFIG", "RESETSTAT"});
    store.Get(keys);
    const auto statistics = server.Ask({"INFO", "stats"});
    EXPECT_THAT(statistics, HasSubstr("keyspace_misses:300"));
    EXPECT_THAT(statistics, testing::ContainsRegex("total_reads_processed:[0-9][0-9]?\r"));
}

TEST_F(RemoteTest, ALeaseExpiresUnlessItIsRenewed) {
    const RedisServer server;
    auto one = Store(server.Url()), other = Store(server.Url());
    auto stopped = one.TryLease(SampleKey(1));
    const auto running = one.TryLease(SampleKey(2));
    EXPECT_FALSE(other.TryLease(SampleKey(1)));
    LeaseAttempt taken_over;
    EXPECT_TRUE(Eventually([&] {
        running->Renew();
        return (taken_over = other.TryLease(SampleKey(1))) != nullptr;
    }));
    EXPECT_FALSE(other.TryLease(SampleKey(2)));
    stopped.reset();
    EXPECT_FALSE(one.TryLease(SampleKey(1))) << "the old holder released the new one's lease";
}

TEST_F(RemoteTest, PasswordsWorkAndNeverShow) {
    const RedisServer server({"--requirepass", "s3cret@", "--user", "alice", "on", ">w0nder", "~*", "+@all"});
    options_.log_level = LogLevel::Debug;
    options_.remote_cache = server.Url(":s3cret%40@");
    OnFreshNode(1);
    options_.remote_cache = server.Url("alice:w0nder@");
    EXPECT_EQ(OnFreshNode(1), Origin::RemoteCache);
    options_.remote_cache = server.Url("alice:wr0ng@");
    EXPECT_EQ(OnFreshNode(1), Origin::Compiled);
    const auto doctor = Execute(Tool("cache", {"doctor"}, {"OLC_REMOTE_CACHE=" + *options_.remote_cache}));
    EXPECT_EQ(doctor.status, 1);
    for (const auto& said : {Join(Messages(), "\n"), doctor.out + doctor.err}) {
        EXPECT_THAT(said,
                    AllOf(HasSubstr("credentials were refused"), Not(testing::ContainsRegex("s3cret|w0nder|wr0ng"))));
    }
}

TEST_F(RemoteTest, AnUnsignedAlteredOrSwappedEntryIsAMiss) {
    const RedisServer server;
    auto store = Store(server.Url(), "secret");
    store.Put(Sample(1));
    ASSERT_TRUE(Holds(store, 1));
    const auto name = server.Ask({"RANDOMKEY"});
    const Entry forged(SampleKey(1), {}, "forged");
    auto altered = SignEntry(Sample(1)[0], "secret");
    altered.replace(0, altered.size() - sizeof(Digest), forged.Bytes());
    RedisClient client(RedisAddress::Parse(server.Url()));
    for (const auto& value : {SignEntry(forged, ""), SignEntry(forged, "guess"), altered,
                              SignEntry(Sample(2)[0], "secret"), std::string("x")}) {
        client.Run(std::array{RedisCommand{0, {"SET", name, value}}});
        EXPECT_FALSE(store.Get(std::vector{SampleKey(1)})[0]);
    }
    EXPECT_EQ(Messages().size(), 1U);
}

TEST_F(RemoteTest, ReadOnlyModeWritesNothing) {
    const RedisServer server;
    options_.remote_cache = server.Url();
    OnFreshNode(1);
    options_.remote_read_only = true;
    EXPECT_EQ(OnFreshNode(1), Origin::RemoteCache);
    EXPECT_EQ(OnFreshNode(2), Origin::Compiled);
    EXPECT_EQ(server.Ask({"DBSIZE"}), "1");
}

TEST_F(RemoteTest, ADeadSilentOrFullServerCostsOneWarning) {
    const SilentListener silent;
    const RedisServer full({"--maxmemory", "1", "--maxmemory-policy", "noeviction"});
    const int dead_port = FreePort();
    for (const int port : {dead_port, silent.Port(), full.Port()}) {
        options_.remote_cache = "redis://127.0.0.1:" + std::to_string(port);
        EXPECT_EQ(Compiler(options_).CompileBatch({Numbered(port), Numbered(-port), Numbered(port << 8)}).size(), 3U);
    }
    EXPECT_THAT(Messages(), ElementsAre(HasSubstr("refused"), HasSubstr("did not answer"), HasSubstr("OOM")));
}

TEST_F(RemoteTest, AServerThatComesBackIsUsedAgain) {
    std::optional<RedisServer> server(std::in_place);
    const int port = server->Port();
    auto store = Store(server->Url());
    EXPECT_TRUE(store.Put(Sample(1)));
    server.reset();
    EXPECT_FALSE(store.Put(Sample(1)));
    server.emplace(std::vector<std::string>{}, port);
    EXPECT_TRUE(Eventually([&] { return store.Put(Sample(1)); }));
    server->Ask({"CLIENT", "KILL", "TYPE", "normal"});
    EXPECT_TRUE(Holds(store, 1));
    EXPECT_EQ(Messages().size(), 1U);
}

TEST_F(RemoteTest, AClustersRedirectsAreFollowed) {
    std::deque<RedisServer> nodes;
    std::vector<std::string> create{"--cluster", "create"};
    for (int node = 0; node < 3; ++node) {
        nodes.emplace_back(
            std::vector<std::string>{"--cluster-enabled", "yes", "--cluster-port", std::to_string(FreePort())});
        create.push_back("127.0.0.1:" + std::to_string(nodes.back().Port()));
    }
    create.emplace_back("--cluster-yes");
    nodes[0].Ask(create);
    for (const auto& node : nodes)
        ASSERT_TRUE(Eventually([&] { return Contains(node.Ask({"CLUSTER", "INFO"}), "cluster_state:ok"); }));

    auto writer = Store(nodes[0].Url()), reader = Store(nodes[1].Url());
    for (unsigned number = 0; number < 60; ++number) {
        const auto lease = writer.TryLease(SampleKey(number));
        EXPECT_FALSE(reader.TryLease(SampleKey(number)));
        writer.Put(Sample(number));
        EXPECT_TRUE(Holds(reader, number));
    }
    for (const auto& node : nodes) EXPECT_NE(node.Ask({"DBSIZE"}), "0");

    // A key whose slot is half way through a migration is answered with ASK.
    const auto name = nodes[0].Ask({"RANDOMKEY"}), slot = nodes[0].Ask({"CLUSTER", "KEYSLOT", name});
    nodes[2].Ask({"CLUSTER", "SETSLOT", slot, "IMPORTING", nodes[0].Ask({"CLUSTER", "MYID"})});
    nodes[0].Ask({"CLUSTER", "SETSLOT", slot, "MIGRATING", nodes[2].Ask({"CLUSTER", "MYID"})});
    ASSERT_EQ(nodes[0].Ask({"MIGRATE", "127.0.0.1", std::to_string(nodes[2].Port()), name, "0", "5000"}), "OK");
    for (unsigned number = 0; number < 60; ++number) EXPECT_TRUE(Holds(reader, number));
    EXPECT_THAT(Messages(), ElementsAre());
}

}  // namespace
}  // namespace olc::test
