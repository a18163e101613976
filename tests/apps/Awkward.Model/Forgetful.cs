using System.ComponentModel;
using System.Windows.Input;

namespace Awkward;

/// <summary>A model and a command that never say when they change.</summary>
public sealed class Forgetful : INotifyPropertyChanged, ICommand
{
    private int _reads;

    public event PropertyChangedEventHandler? PropertyChanged { add { } remove { } }

    public event EventHandler? CanExecuteChanged { add { } remove { } }

    public bool Agreed { get; set; }

    public bool IsActive { get; set; }

    public string Answer => Agreed ? "agreed" : "not agreed";

    /// <summary>Each read changes it, so no check may read it.</summary>
    public int Reads => ++_reads;

    public ICommand Go => this;

    public IReadOnlyList<string> Owners { get; } = ["Kim", "Lee"];

    public IReadOnlyList<Chore> Chores { get; } = [new()];

    public bool CanExecute(object? parameter) => Agreed;

    public void Execute(object? parameter)
    {
    }

    public sealed class Chore
    {
        public string Owner { get; set; } = "Kim";

        public bool Done { get; set; }
    }
}
