#include <numeric>

#include <olc/cache_admin.hpp>
#include <olc/manifest.hpp>

#include "cache/binary_cache.hpp"
#include "cache/record.hpp"
#include "src/action/answers.hpp"
#include "support/text.hpp"
#include "test/cache/sample_entries.hpp"
#include "test/support/process.hpp"

namespace olc::test {
namespace {

using namespace cache;
using testing::HasSubstr;

class StoreTest : public testing::Test {
protected:
    LocalStore Local(std::uint64_t max_size = 1 << 30) { return {directory_ / "olc.sqlite", false, max_size, warn_}; }

    TempDirectory directory_;
    Logger log_{LogLevel::Off};
    SingleWarning warn_{log_};
};

TEST(Entry, AnyFlippedOrMissingByteIsNoticed) {
    const auto bytes = Entry(SampleKey(1), {Kind::Link, "name", "group"}, "payload", "details").Bytes();
    EXPECT_EQ(Entry::Parse(bytes)->Details(), "details");
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        auto damaged = bytes;
        damaged[at] ^= 1;
        EXPECT_FALSE(Entry::Parse(damaged)) << at;
        EXPECT_FALSE(Entry::Parse(bytes.substr(0, at))) << at;
    }
}

TEST_F(StoreTest, StaysUnderItsCapAndEvictsTheLeastRecentlyUsed) {
    constexpr std::uint64_t kCap = 1 << 20;
    auto store = Local(kCap);
    for (unsigned number = 0; number < 600; ++number) {
        store.Put(Sample(number));
        ASSERT_TRUE(store.Get(SampleKey(0))) << number;
    }
    EXPECT_LE(fs::file_size(store.Path()), kCap);
    EXPECT_GT(store.GetTotals().results, 150U);
    EXPECT_FALSE(Local().Get(SampleKey(1)));
    EXPECT_TRUE(store.Get(SampleKey(500)));
}

TEST_F(StoreTest, AHitWritesNothing) {
    auto store = Local();
    store.Put(Sample(1));
    const auto before = Contents(store.Path());
    for (int round = 0; round < 100; ++round) ASSERT_EQ(store.Get(SampleKey(1))->Payload(), SamplePayload(1));
    EXPECT_TRUE(Contents(store.Path()) == before);
}

TEST_F(StoreTest, ALinkNeverReplacesAResult) {
    auto store = Local();
    for (const auto kind : {Kind::Link, Kind::Result, Kind::Link}) store.Put(Sample(1, kind));
    EXPECT_EQ(store.Get(SampleKey(1))->GetLabel().kind, Kind::Result);
}

Entry RecordOf(unsigned item, std::uint64_t rank) {
    Record record(4);
    record.Put({SampleKey(item), rank}, std::to_string(item));
    return record.ToEntry(SampleKey(0), {});
}

TEST(Record, MergesAlikeInAnyOrderAndKeepsTheHighestRanks) {
    std::mt19937 random(3);
    for (int round = 0; round < 200; ++round) {
        std::vector<Entry> entries{RecordOf(99, 50)};
        for (int count = 0; count < 8; ++count) entries.push_back(RecordOf(random() % 7, random() % 4));
        const auto merged = [&] { return std::accumulate(entries.begin(), entries.end(), entries[0], Combine); };
        const auto expected = merged();
        std::ranges::shuffle(entries, random);
        ASSERT_EQ(merged().Bytes(), expected.Bytes());
        ASSERT_LE(Record(expected).Items().size(), 4U);
        ASSERT_EQ(Record(expected).Value(0), "99");
    }
}

TEST_F(StoreTest, ARecordIsTheMergeOfAllTiers) {
    BundleWriter writer(directory_ / "bundle");
    writer.Add(RecordOf(1, 1));
    writer.Seal();
    for (const unsigned item : {2, 3}) {
        SegmentStore host(directory_ / "shared/segments", 1 << 30);
        host.Put(std::array{RecordOf(item, item)});
        host.Flush();
    }
    BinaryCache cache(
        {.placement = {directory_ / "shared", true, {directory_.Path()}}, .bundles = {directory_ / "bundle"}}, log_);
    cache.Put(std::array{RecordOf(4, 4)}, Reach::Machine);
    EXPECT_EQ(Record(cache.Get(SampleKey(0))->entry).Items().size(), 1U);
    EXPECT_EQ(Record(cache.Get(std::vector{SampleKey(0)}, Reach::Cluster)[0]->entry).Items().size(), 4U);
    EXPECT_EQ(Record(*cache.Local()->Get(SampleKey(0), true)).Items().size(), 4U);
}

TEST_F(StoreTest, ADamagedBundleGivesTheRightBytesOrNone) {
    SegmentStore segments(directory_ / "segments", 1 << 30);
    for (unsigned number = 0; number < 5; ++number) segments.Put(Sample(number));
    segments.Flush();
    const auto bytes = Contents(segments.Segments().at(0)->Path().string());
    std::mt19937 random(1);
    int found = 0;
    for (int round = 0; round < 500; ++round) {
        auto damaged = bytes;
        // Half of the damage goes to the index at the end.
        damaged[bytes.size() - 1 - random() % (round % 2 ? 140 : bytes.size())] = static_cast<char>(random());
        ErrorOf([&] {
            const Bundle bundle(directory_.Write("damaged", damaged));
            for (unsigned number = 0; number < 5; ++number) {
                const auto entry = bundle.Get(SampleKey(number));
                ASSERT_TRUE(!entry || entry->Payload() == SamplePayload(number));
                found += entry ? 1 : 0;
            }
        });
    }
    EXPECT_GT(found, 500);
}

TEST_F(StoreTest, SegmentsOfManyHostsAreMergedWithNoLoss) {
    std::vector<std::unique_ptr<Process>> hosts;
    for (unsigned host = 0; host < 4; ++host) {
        hosts.push_back(std::make_unique<Process>([&, host] {
            for (unsigned job = 0; job < 60; ++job) {
                SegmentStore store(directory_.Path(), 1 << 30);
                store.Put(Sample(host * 60 + job));
                store.Flush();
            }
            return 0;
        }));
    }
    for (const auto& host : hosts) ASSERT_EQ(host->Wait().err, "");
    SegmentStore store(directory_.Path(), 1 << 30);
    store.Put(Sample(240));
    store.Flush();
    EXPECT_LE(store.Segments().size(), 20U);
    for (unsigned number = 0; number < 240; ++number) ASSERT_TRUE(store.Get(SampleKey(number))) << number;
}

TEST_F(StoreTest, SegmentsStayUnderTheCap) {
    SegmentStore store(directory_.Path(), 200'000);
    for (unsigned number = 0; number < 200; ++number) {
        store.Put(Sample(number));
        store.Flush();
    }
    EXPECT_LE(store.Size(), 200'000U);
    EXPECT_TRUE(store.Get(SampleKey(199)));
}

class GoldenTest : public StoreTest, public testing::WithParamInterface<std::string> {};
INSTANTIATE_TEST_SUITE_P(, GoldenTest, testing::Values("v1", "v2"));

// The golden files were written by the first release of each format. They must open for good, and are never made anew.
TEST_P(GoldenTest, TheFilesOpenWhole) {
    fs::create_directory(directory_ / "database");
    fs::copy_file(SourcePath("test/golden/" + GetParam() + "/olc.sqlite"), directory_ / "database/olc.sqlite");
    CacheAdmin from_database({.cache_dir = directory_ / "database"}), from_bundle({.cache_dir = directory_ / "bundle"});
    EXPECT_EQ(from_bundle.Import(SourcePath("test/golden/" + GetParam() + "/programs.olcb")), 2U);
    for (CacheAdmin* cache : {&from_database, &from_bundle}) {
        EXPECT_EQ(cache->Verify().damaged, 0U);
        std::vector<std::string> targets;
        cache->List([&](const CachedProgram& program) {
            const auto details = cache->Show(program.key);
            EXPECT_EQ(details.code.Kernel("physics::scale<float, 2+2>").arguments.at(0).size, 8U);
            EXPECT_EQ(CodeObject::FromImage(details.code.Image()).Kernels().size(), 3U);
            EXPECT_EQ(details.inputs.at(0).second, program.target);
            targets.push_back(program.target);
        });
        EXPECT_THAT(targets, testing::UnorderedElementsAre("gfx90a", "sm_90"));
    }
}

TEST_F(StoreTest, TheGoldenCallOfAnAppOpensWhole) {
    CacheAdmin cache({.cache_dir = directory_ / "bundle"});
    ASSERT_EQ(cache.Import(SourcePath("test/golden/v2/call.olcb")), 1U);
    std::string key;
    cache.List([&](const CachedProgram& program) { key = program.key; });
    const auto code = cache.Show(key).code;
    const auto answers = ByteReader(code.VendorAnswers()).Read<Answers>();
    EXPECT_EQ(answers.symbols.at(0).name, code.Kernel("k<2>").symbol);
    EXPECT_EQ(answers.outputs.at(0).bytes, code.Image());

    const auto request = LoadManifest(SourcePath("test/golden/v2/call.toml")).at(0);
    EXPECT_THAT(request.verbatim.value_or(VendorCall()).library, testing::EndsWith("/libnvrtc.so.13"));
    EXPECT_EQ(request.params, "-arch=sm_90");
    EXPECT_EQ(request.headers.at("v.h"), "#define V 1");
}

TEST(RedisAddress, ParsesUrlsAndNeverRepeatsAPassword) {
    const auto address = RedisAddress::Parse("redis://me:p%40ss:w@rd@[::1]:7000/3");
    EXPECT_EQ(std::tie(address.user, address.password, address.host, address.port, address.database),
              std::tuple("me", "p@ss:w@rd", "::1", 7000, 3));
    EXPECT_EQ(RedisAddress::Parse("redis://node").Endpoint(), "node:6379");
    std::mt19937 random(2);
    const std::vector<std::string> pieces{":", "@", "/", "%", "host", "1", "[", "]", "99999"};
    for (int round = 0; round < 5000; ++round) {
        std::string url = "redis://:hunter2@";
        for (auto count = random() % 6; count > 0; --count) url += pieces[random() % pieces.size()];
        std::string shown;
        shown += ErrorOf([&] { shown = RedisAddress::Parse(url).Endpoint(); });
        ASSERT_FALSE(Contains(shown, "hunter2")) << url;
    }
}

TEST(Stress, SurvivesRandomKills) {
    for (const char* mode : {"local", "network"}) {
        const auto run = Execute({BuildPath("test/bin/olc-stress"), mode, "500"});
        EXPECT_EQ(run.status, 0) << mode << ": " << run.out << run.err;
        EXPECT_THAT(run.err, testing::Not(HasSubstr("damaged")));
    }
}

}  // namespace
}  // namespace olc::test
