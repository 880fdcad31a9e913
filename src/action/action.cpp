#include "src/action/action.hpp"

namespace olc {

Action::Action(Parts parts) : parts_(std::move(parts)) {
    ByteWriter writer(1000);
    writer(parts_.tool, parts_.command, parts_.source_end ? parts_.source_end->digest : Digest{}, parts_.closing);
    for (const auto& [path, file] : parts_.inputs) writer(path, file.text->digest);
    digest_ = Sha256(writer.View());
}

protocol::Command Action::CommandIn(const View& view) const {
    auto command = parts_.command;
    if (parts_.source_end) command.source += parts_.source_end->text;
    command.source += parts_.closing;
    std::vector<std::string> search_path;
    for (const Root& root : view.own) {
        if (root.IsSearched()) search_path.push_back(root.option + root.Folder());
    }
    command.arguments.insert(command.arguments.begin(), search_path.begin(), search_path.end());
    return command;
}

}  // namespace olc
