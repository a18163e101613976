using Xamine.Probe.Values;

namespace Xamine.Probe.Tests;

public class PureMethodTests
{
    [Theory]
    [InlineData(nameof(Model.Name), true)]
    [InlineData(nameof(Model.Greeting), true)]
    [InlineData(nameof(Model.Counting), false)]
    [InlineData(nameof(Model.Indirect), false)]
    [InlineData(nameof(Model.Blocking), false)]
    [InlineData(nameof(Model.Looping), false)]
    public void AGetterThatWritesBlocksOrLoopsIsImpure(string property, bool isPure) =>
        Assert.Equal(isPure, PureMethods.IsPure(typeof(Model).GetProperty(property)!.GetMethod));

    private sealed class Model
    {
        private readonly Task<int> _pending = new TaskCompletionSource<int>().Task;
        private int _reads;

        public string Name { get; } = "Ann";

        public string Greeting => Name.Length > 0 ? $"Hello {Name}" : "Hello";

        public int Counting => ++_reads;

        public int Indirect => Counting + 1;

        public int Blocking => _pending.Result;

        public int Looping
        {
            get
            {
                var length = 0;
                while (Name[length] != 'n')
                    length++;
                return length;
            }
        }
    }
}
