using Xamine.Probe.Elements;
using Xamine.Probe.Wire;

namespace Xamine.Probe.Tests;

public class ControlTraitTests
{
    private interface IToggleProvider;

    [Theory]
    [InlineData(typeof(Plain), Role.Custom, Role.Custom)]
    [InlineData(typeof(Item), Role.Custom, Role.ListItem)]
    [InlineData(typeof(Item), Role.Pane, Role.Pane)]
    [InlineData(typeof(WrongType), Role.Custom, Role.Custom)]
    [InlineData(typeof(Lamp), Role.Custom, Role.CheckBox)]
    [InlineData(typeof(Editor), Role.Custom, Role.Edit)]
    [InlineData(typeof(Broken), Role.Custom, Role.Custom)]
    public void ARoleFollowsFromWhatAClassCanDo(Type type, Role inherited, Role expected) =>
        Assert.Equal(expected, new ControlTraits<Type>(type, _ => false, valueType => valueType).Refine(inherited));

    [Theory]
    [InlineData("pack://application:,,,/App;component/Images/Save.png", "Save")]
    [InlineData(@"C:\icons\open.file.ico?v=2", "open.file")]
    [InlineData("data:image/png;base64,AAAA", null)]
    [InlineData("/", null)]
    public void APictureIsNamedByItsFile(string address, string? name) =>
        Assert.Equal(name, ButtonNames.OfFile(address));

    [Fact]
    public void AnyAddressGivesAShortNameOrNone() =>
        Property.Holds(
            Property.AnyText, address => Assert.True(ButtonNames.OfFile(address) is null or { Length: <= 60 }));

    // A property stands for itself by the type of its value.
    private sealed class Plain;

    private sealed class Item
    {
        public static readonly Type IsSelectedProperty = typeof(bool);
    }

    private sealed class WrongType
    {
        public static readonly Type IsSelectedProperty = typeof(string);
    }

    private sealed class Broken
    {
        public static readonly Type IsSelectedProperty = Type.GetType("Missing", throwOnError: true)!;
    }

    private sealed class Lamp
    {
        public Peer OnCreateAutomationPeer() => new(this);

        public sealed record Peer(Lamp Owner) : IToggleProvider;
    }

    private sealed class Editor
    {
        public string Text { get; set; } = "";

        public void SelectAll() => Text = "";
    }
}
