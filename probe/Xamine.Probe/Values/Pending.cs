namespace Xamine.Probe.Values;

/// <summary>Stands for the result of an unfinished task, or for a lazy value that has not been created.</summary>
internal sealed class Pending
{
    public static readonly Pending Value = new();

    private Pending()
    {
    }
}
