using Xamine.Probe.Input;
using Xamine.Probe.Observation;
using Xamine.Probe.Wire;

namespace Xamine.Probe.Tests;

public class ActionTests
{
    private static readonly Gen<Snapshot> AnyScreen = Gen.Select(Gen.UInt[1, 9], Property.Joined("a", ""))
        .List[0, 12]
        .Select(pairs => pairs.DistinctBy(pair => pair.Item1).ToList())
        .Select(pairs => new Snapshot(
            new TreeReply { Nodes = pairs.ConvertAll(pair => new Node { Id = pair.Item1, Text = pair.Item2 }) },
            pairs.ConvertAll(_ => 0),
            []));

    [Fact]
    public void ADeltaRebuildsTheLaterScreen() => Property.Holds(Gen.Select(AnyScreen, AnyScreen), pair =>
    {
        var (before, after) = pair;
        var rebuilt = NodeDiff.Between(before, after).Runs
            .SelectMany(run => before.Tree.Nodes.Skip((int)run.Start).Take((int)run.Count).Concat(run.Nodes));
        Assert.Equal(
            after.Tree.Nodes.Select(node => (node.Id, node.Text)), rebuilt.Select(node => (node.Id, node.Text)));
    });

    [Fact]
    public void AnUnchangedScreenSendsNoNode() => Property.Holds(
        AnyScreen, screen => Assert.Empty(NodeDiff.Between(screen, screen).Runs.SelectMany(run => run.Nodes)));

    [Fact]
    public void ASliderTakesOnlyItsTicksAndEnds() =>
        Property.Holds(Gen.Select(Gen.Int[-20, 120], Gen.Int[1, 30]), pair =>
        {
            var (value, frequency) = pair;
            var refusal = Record.Exception(
                () => ValueLimits.Number(new SetNumberStep { Value = value }, 0, 100, frequency, []));
            var isReachable = value is >= 0 and <= 100 && (value % frequency == 0 || value == 100);
            Assert.Equal(isReachable, refusal is not ProbeException);
        });
}
