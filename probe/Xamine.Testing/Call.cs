using System.Globalization;
using System.Reflection;

namespace Xamine.Testing;

/// <summary>A command with its arguments by name, as the xamine process reads it. A null is left out.</summary>
internal sealed class Call(string command)
{
    public string Command => command;

    public Dictionary<string, IReadOnlyList<string>> Arguments { get; } = [];

    public static string Text(double number) => number.ToString(CultureInfo.InvariantCulture);

    public Call With(string name, IReadOnlyList<string>? texts) => texts is { Count: > 0 } ? Set(name, texts) : this;

    public Call With(string name, string? text) => text is null ? this : Set(name, [text]);

    public Call With(string name, double? number) => With(name, number is { } own ? Text(own) : null);

    public Call With(string name, IReadOnlyList<int>? numbers) => With(name, numbers?.Select(n => Text(n)).ToList());

    public Call With(string name, (double X, double Y)? point) =>
        With(name, point is var (x, y) ? $"{Text(x)},{Text(y)}" : null);

    public Call With(string name, Enum? choice) => With(name, choice is null ? null : Word(choice));

    public Call With<TChoice>(string name, IReadOnlyList<TChoice>? choices) where TChoice : Enum =>
        With(name, choices?.Select(choice => Word(choice)).ToList());

    public Call WithFlag(string name, bool isSet) => isSet ? Set(name, []) : this;

    private static string Word(Enum choice) =>
        choice.GetType().GetField($"{choice}")?.GetCustomAttribute<WordAttribute>()?.Word ?? $"{choice}";

    private Call Set(string name, IReadOnlyList<string> texts)
    {
        Arguments[name] = texts;
        return this;
    }
}
